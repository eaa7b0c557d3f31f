import type { ReactNode } from 'react'
import { agentFileExtensions, type CommandAgent, type ProgramAgent } from '../../../core/host-api/program-agent'
import { CopyButton, Field, FormDialog, TextInput } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { clearDraft, useDraft, type DraftKey } from '../../state/drafts/draft-store'
import { closeDialog } from '../../state/workspace/dialogs'
import { inspectAgent } from '../../state/workspace/inspect-agent'
import { RestoredDraftNotice } from '../../widgets/drafts/restored-draft-notice'
import { PathInput } from '../../widgets/path-picker/path-picker'
import { useProgramAgentText } from './messages'
import './program-agent.css'

const emptyPrograms: Record<ProgramAgent['kind'], ProgramAgent> = {
  file: { kind: 'file', path: '' },
  command: { kind: 'command', name: '', description: '', command: '', directory: '' },
}

const EXAMPLE_SOURCE = `export default {
  card: { name: 'Shout', description: 'Returns the message in upper case.' },
  async *answer({ text }) {
    const parts = [{ kind: 'text', text: text.toUpperCase() }]
    yield { kind: 'artifact', id: 'reply', parts, last: true }
  },
}
`

function FileFields({ path, onPath }: { path: string; onPath(path: string): void }): ReactNode {
  const t = useProgramAgentText()
  return (
    <>
      <Field label={t('path')} hint={t('pathHint')}>
        <PathInput required value={path} placeholder="~/shout.ts" extensions={agentFileExtensions} onValue={onPath} />
      </Field>
      <div className="agent-file-example">
        <div className="row">
          <span className="field-label grow">{t('example')}</span>
          <CopyButton label={t('copyExample')} text={() => EXAMPLE_SOURCE} />
        </div>
        <pre tabIndex={0}>{EXAMPLE_SOURCE}</pre>
      </div>
    </>
  )
}

function CommandFields({ value, onValue }: { value: CommandAgent; onValue(value: CommandAgent): void }): ReactNode {
  const t = useProgramAgentText()
  const bindField = (field: Exclude<keyof CommandAgent, 'kind'>): { value: string; onValue(text: string): void } => ({
    value: value[field],
    onValue: (text) => onValue({ ...value, [field]: text }),
  })
  return (
    <>
      <div className="columns">
        <Field label={t('name')}>
          <TextInput required placeholder={t('nameExample')} {...bindField('name')} />
        </Field>
        <Field label={t('description')}>
          <TextInput placeholder={t('descriptionExample')} {...bindField('description')} />
        </Field>
      </div>
      <Field label={t('command')} hint={t('commandHint')}>
        <TextInput required mono placeholder="python3 shout.py" {...bindField('command')} />
      </Field>
      <Field label={t('directory')} hint={t('directoryHint')}>
        <PathInput {...bindField('directory')} />
      </Field>
    </>
  )
}

interface ProgramAgentDialogProps {
  kind: ProgramAgent['kind']
  /** The agent to edit. Undefined creates an agent. */
  id?: string
  kindPicker?: ReactNode
}

export function ProgramAgentDialog({ kind, id, kindPicker }: ProgramAgentDialogProps): ReactNode {
  const t = useProgramAgentText()
  const localize = useLocalize()
  const entry = useHostStore(({ agents }) => agents.find((agent) => agent.id === id))
  const saved = entry?.program ?? emptyPrograms[kind]
  const draftKey: DraftKey = id ? ['agent', id, 'program-agent'] : ['app', `${kind}-agent`]
  // `base` is the agent when the edit started, so that a save keeps what another window has changed since.
  const [{ base, program }, setForm] = useDraft(draftKey, { base: saved, program: saved })
  const setProgram = (editedProgram: ProgramAgent): void => setForm({ base, program: editedProgram })
  async function saveAgent(): Promise<void> {
    const savedAgent = await callHost('agents.saveProgram', { id, program, base })
    clearDraft(draftKey)
    inspectAgent(savedAgent.id)
  }
  return (
    <FormDialog
      className="program-agent"
      title={entry ? t('editTitle', { name: localize(entry.name) }) : t('newAgent')}
      description={t(`description-${kind}`)}
      action={t(id ? 'save' : 'create')}
      onSubmit={saveAgent}
      onCancel={() => clearDraft(draftKey)}
      onClose={closeDialog}
    >
      {kindPicker}
      <RestoredDraftNotice draftKey={draftKey} />
      {program.kind === 'file' ? (
        <FileFields path={program.path} onPath={(path) => setProgram({ ...program, path })} />
      ) : (
        <CommandFields value={program} onValue={setProgram} />
      )}
    </FormDialog>
  )
}
