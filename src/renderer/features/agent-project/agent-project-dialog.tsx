import { useState, type ReactNode } from 'react'
import { projectLanguages, type AgentProject, type ProjectLanguage } from '../../../core/host-api/user-files'
import { Button, CopyButton, Dialog, Field, Notice, ProblemNotice, Select, useAsyncAction } from '../../components'
import { callHost } from '../../host-client/host'
import { clearDraft, useDraft, type DraftKey } from '../../state/drafts/draft-store'
import { closeDialog, openConnectDialog } from '../../state/workspace/dialogs'
import { PathInput } from '../../widgets/path-picker/path-picker'
import { useAgentProjectText } from './messages'
import './agent-project.css'

const DRAFT_KEY: DraftKey = ['app', 'agent-project']
const defaultForm: { directory: string; language: ProjectLanguage } = { directory: '~/my-agent', language: 'python' }
const languageNames: Record<ProjectLanguage, string> = { typescript: 'TypeScript', python: 'Python', java: 'Java' }
const languageOptions = projectLanguages.map((value) => ({ value, label: languageNames[value] }))

function ProjectForm({ onCreated }: { onCreated(project: AgentProject): void }): ReactNode {
  const t = useAgentProjectText()
  const [form, setForm] = useDraft(DRAFT_KEY, defaultForm)
  const { busy, problem, start } = useAsyncAction()
  async function createProject(): Promise<void> {
    onCreated(await callHost('projects.create', form))
    clearDraft(DRAFT_KEY)
  }
  function cancelForm(): void {
    clearDraft(DRAFT_KEY)
    closeDialog()
  }
  const footer = (
    <>
      <Button onClick={cancelForm}>{t('cancel')}</Button>
      <Button type="submit" variant="primary" busy={busy} disabled={!form.directory.trim()}>
        {t('create')}
      </Button>
    </>
  )
  return (
    <Dialog
      title={t('title')}
      description={t('description')}
      footer={footer}
      onSubmit={() => start(createProject)}
      onClose={closeDialog}
    >
      <Field label={t('language')}>
        <Select
          options={languageOptions}
          value={form.language}
          onValue={(language) => setForm({ ...form, language })}
        />
      </Field>
      <Field label={t('directory')} hint={t('directoryHint')}>
        <PathInput value={form.directory} onValue={(directory) => setForm({ ...form, directory })} />
      </Field>
      <ProblemNotice problem={problem} />
    </Dialog>
  )
}

function NextSteps({ project: { directory, commands, url } }: { project: AgentProject }): ReactNode {
  const t = useAgentProjectText()
  const script = commands.join('\n')
  const footer = (
    <>
      <Button onClick={closeDialog}>{t('close')}</Button>
      <Button variant="primary" onClick={() => openConnectDialog()}>
        {t('connect')}
      </Button>
    </>
  )
  return (
    <Dialog title={t('title')} footer={footer} onClose={closeDialog}>
      <Notice tone="success">{t('created', { directory })}</Notice>
      <p>{t('startHint')}</p>
      <div className="project-commands">
        <pre className="grow">{script}</pre>
        <CopyButton text={script} />
      </div>
      <div className="row">
        <p>{t('connectHint', { url })}</p>
        <CopyButton text={url} />
      </div>
    </Dialog>
  )
}

export function AgentProjectDialog(): ReactNode {
  const [project, setProject] = useState<AgentProject>()
  return project ? <NextSteps project={project} /> : <ProjectForm onCreated={setProject} />
}
