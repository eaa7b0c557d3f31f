import type { ReactNode } from 'react'
import { MAX_REPEAT_COUNT } from '../../../core/testing/test-result'
import { Button, Dialog, Field, ProblemNotice, TextInput, useAsyncAction } from '../../components'
import { useHostStore } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { useDraft } from '../../state/drafts/draft-store'
import { useTestText } from './messages'
import { closeTestDialog, startTestRun } from './test-dialogs'

export function RunOptionsDialog({ fileNames }: { fileNames: string[] }): ReactNode {
  const t = useTestText()
  const localize = useLocalize()
  const entries = useHostStore((host) => host.agents)
  const [selectedIds, setSelectedIds] = useDraft<string[]>(['app', 'test-run', 'agents'], [])
  const [repeatText, setRepeatText] = useDraft(['app', 'test-run', 'repeat'], '1')
  const { busy, problem, start } = useAsyncAction()
  const agents = entries.map(({ id }) => id).filter((id) => selectedIds.includes(id))
  const selectAgent = (id: string, isSelected: boolean): void =>
    setSelectedIds(isSelected ? [...agents, id] : agents.filter((otherId) => otherId !== id))
  const footer = (
    <>
      <ProblemNotice problem={problem} />
      <Button onClick={closeTestDialog}>{t('cancel')}</Button>
      <Button type="submit" variant="primary" busy={busy}>
        {t('run')}
      </Button>
    </>
  )
  return (
    <Dialog
      title={t('runOptions')}
      footer={footer}
      onClose={closeTestDialog}
      onSubmit={() => start(() => startTestRun({ fileNames, agents, repeat: Number(repeatText) }))}
    >
      <div className="field" role="group" aria-label={t('agents')}>
        <span className="field-label">{t('agents')}</span>
        <div className="test-agent-options">
          {entries.map(({ id, name }) => (
            <label key={id} className="row">
              <input
                type="checkbox"
                checked={agents.includes(id)}
                onChange={(event) => selectAgent(id, event.target.checked)}
              />
              <span className="truncate" title={id}>
                {localize(name)}
              </span>
            </label>
          ))}
        </div>
        <div className="field-hint">{t('agentsHint')}</div>
      </div>
      <Field label={t('repeat')} hint={t('repeatHint')}>
        <TextInput type="number" required min={1} max={MAX_REPEAT_COUNT} value={repeatText} onValue={setRepeatText} />
      </Field>
    </Dialog>
  )
}
