import type { ReactNode } from 'react'
import type { TapEntry } from '../../../core/host-api/contract'
import {
  Button,
  CopyButton,
  Dialog,
  EmptyState,
  Field,
  ProblemNotice,
  TextInput,
  useAsyncAction,
} from '../../components'
import { useComponentText } from '../../components/messages'
import { useHostStore } from '../../host-client/host'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { useTapText } from './messages'
import { submitTapForm, useSavedTaps, useTapFormStore } from './tap-actions'
import { RunningTapRow, StoppedTapRow } from './tap-rows'
import './tap.css'

function TapDialog(): ReactNode {
  const t = useTapText()
  const componentText = useComponentText()
  const form = useTapFormStore()
  const { busy, problem, start } = useAsyncAction()
  const taps = useHostStore((host) => host.taps)
  const stoppedTaps = useSavedTaps().filter(({ target }) => !taps.some((tap) => tap.target === target))
  const footer = (
    <>
      <Button onClick={closeDialog}>{componentText('close')}</Button>
      <Button variant="primary" type="submit" busy={busy} disabled={!form.url.trim()}>
        {t('startTap')}
      </Button>
    </>
  )
  return (
    <Dialog
      title={t('tapAgent')}
      description={t('tapHint')}
      footer={footer}
      onClose={closeDialog}
      onSubmit={() => start(submitTapForm)}
    >
      <div className="tap-fields">
        <Field label={t('target')}>
          <TextInput
            value={form.url}
            placeholder="http://localhost:10000"
            onValue={(url) => useTapFormStore.setState({ url })}
          />
        </Field>
        <Field label={t('port')}>
          <TextInput
            value={form.port}
            inputMode="numeric"
            placeholder={t('anyPort')}
            onValue={(port) => useTapFormStore.setState({ port })}
          />
        </Field>
      </div>
      <ProblemNotice problem={problem} />
      {taps.length + stoppedTaps.length > 0 && (
        <ul className="list">
          {taps.map((tap) => (
            <RunningTapRow key={tap.id} tap={tap} />
          ))}
          {stoppedTaps.map((tap) => (
            <StoppedTapRow key={tap.target} tap={tap} />
          ))}
        </ul>
      )}
      <p className="field-hint">
        {t('watchCommandHint')} <span className="mono">baton watch -- COMMAND</span>
      </p>
    </Dialog>
  )
}

export const openTapDialog = (): void => openDialog(<TapDialog />)

export function TapEmptyState({ tap: { url } }: { tap: TapEntry }): ReactNode {
  const t = useTapText()
  return (
    <EmptyState title={t('tapWaiting')} action={<CopyButton showLabel text={url} label={t('copyAddress')} />}>
      {t('tapWaitingHint', { url })}
    </EmptyState>
  )
}
