import type { ReactNode } from 'react'
import { useHostStore } from '../../host-client/host'
import { ResultsDialog } from './results-dialog'
import { RunOptionsDialog } from './run-options-dialog'
import { useTestDialogStore } from './test-dialogs'
import { TestEditor } from './test-editor'
import { TestList } from './test-list'

export function TestsPanel(): ReactNode {
  const { dialog } = useTestDialogStore()
  const run = useHostStore((host) => host.testRun)
  return (
    <>
      <TestList />
      {dialog?.kind === 'editor' && <TestEditor key={dialog.fileName} {...dialog} />}
      {dialog?.kind === 'run-options' && <RunOptionsDialog fileNames={dialog.fileNames} />}
      {dialog?.kind === 'results' && run && <ResultsDialog run={run} />}
    </>
  )
}
