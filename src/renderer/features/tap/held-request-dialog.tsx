// The editor of a request that waits at a tap's breakpoint. Closing it leaves the request held.
import type { ReactNode } from 'react'
import { tryParseJson } from '../../../core/common/json'
import type { HeldRequestDecision, HeldRequestFields } from '../../../core/host-api/taps'
import { Button, Dialog, Disclosure, Field, Notice, ProblemNotice, TextArea, useAsyncAction } from '../../components'
import { useComponentText } from '../../components/messages'
import { callHost, useHostStore } from '../../host-client/host'
import { clearDraft, type DraftKey } from '../../state/drafts/draft-store'
import { formatJsonBody, useResendFields } from '../../state/drafts/resend-draft'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { useTapText } from './messages'

interface HeldRequestDialogProps {
  id: string
  draftKey: DraftKey
  heldFields: HeldRequestFields
}

function HeldRequestDialog({ id, draftKey, heldFields }: HeldRequestDialogProps): ReactNode {
  const t = useTapText()
  const componentText = useComponentText()
  const { busy, problem, start } = useAsyncAction()
  const [{ body }, updateFields] = useResendFields(draftKey, heldFields)
  const isHeld = useHostStore(({ taps }) => taps.some(({ heldIds }) => heldIds.includes(id)))
  const isEdited = body !== heldFields.body
  async function submitDecision(decision: HeldRequestDecision): Promise<void> {
    await callHost('taps.decideHeldRequest', decision)
    clearDraft(draftKey)
    closeDialog()
  }
  const footer = (
    <>
      <Button onClick={closeDialog}>{isHeld ? t('keepHeld') : componentText('close')}</Button>
      <Button disabled={!isHeld} onClick={() => start(() => submitDecision({ id, action: 'reject' }))}>
        {t('reject')}
      </Button>
      <Button variant="primary" type="submit" busy={busy} disabled={!isHeld}>
        {t(isEdited ? 'forwardEdited' : 'forward')}
      </Button>
    </>
  )
  return (
    <Dialog
      size="large"
      title={t('heldRequest')}
      description={`${heldFields.method} ${heldFields.url}`}
      footer={footer}
      onClose={closeDialog}
      onSubmit={() => start(() => submitDecision({ id, action: 'forward', body: isEdited ? body : undefined }))}
    >
      {!isHeld && !busy && <Notice tone="warning">{t('noLongerHeld')}</Notice>}
      <Field label={t('body')} hint={t(isEdited && tryParseJson(body) === undefined ? 'invalidJsonHint' : 'bodyHint')}>
        <TextArea mono rows={8} value={body} onValue={(value) => updateFields({ body: value })} />
      </Field>
      <Disclosure title={t('headers')}>
        <pre className="held-headers mono">{heldFields.headerText}</pre>
      </Disclosure>
      <ProblemNotice problem={isHeld ? problem : undefined} />
    </Dialog>
  )
}

export async function openHeldRequestDialog(traceId: string, id: string): Promise<void> {
  const fields = await callHost('taps.readHeldRequest', { id })
  const heldFields = { ...fields, body: formatJsonBody(fields.body) }
  openDialog(<HeldRequestDialog key={id} id={id} draftKey={['trace', traceId, 'held', id]} heldFields={heldFields} />)
}
