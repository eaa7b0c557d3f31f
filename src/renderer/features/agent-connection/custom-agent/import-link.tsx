import { Upload } from 'lucide-react'
import type { ReactNode } from 'react'
import { decodeJsonDocument } from '../../../../core/common/json-document'
import { Button, ProblemNotice, useAsyncAction } from '../../../components'
import { pickFiles } from '../../../components/pick-files'
import { callHost } from '../../../host-client/host'
import { closeDialog } from '../../../state/workspace/dialogs'
import { inspectAgent } from '../../../state/workspace/inspect-agent'
import { useCustomAgentText } from './messages'

async function importAgent(file: File): Promise<void> {
  const text = decodeJsonDocument(new Uint8Array(await file.arrayBuffer()), file.name)
  const { id } = await callHost('customAgents.import', { fileName: file.name, text })
  closeDialog()
  inspectAgent(id)
}

export function ImportLink(): ReactNode {
  const t = useCustomAgentText()
  const { busy, problem, start } = useAsyncAction()
  const pickAgentFile = (): void => pickFiles(([file]) => file && start(() => importAgent(file)), { accept: '.json' })
  return (
    <>
      <div className="row">
        <span className="field-hint">{t('importHint')}</span>
        <Button size="small" variant="ghost" icon={Upload} busy={busy} onClick={pickAgentFile}>
          {t('import')}
        </Button>
      </div>
      <ProblemNotice problem={problem} />
    </>
  )
}
