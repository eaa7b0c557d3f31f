import { Download, FileUp, FlaskConical, Pencil, Play, SlidersHorizontal, Trash } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TestFileEntry } from '../../../core/host-api/tests'
import { TEST_FILE_SUFFIX } from '../../../core/testing/format/file-encoding'
import { Button, IconButton, ListHeading, ListRow, showErrorToast } from '../../components'
import { useHostStore } from '../../host-client/host'
import { useDraft } from '../../state/drafts/draft-store'
import { useCommands } from '../../state/workspace/commands'
import { MockBadge } from '../../widgets/mock/mock-badge'
import { deleteTestFile, exportTestFile, openTestFilePicker } from './file-actions'
import { useTestText } from './messages'
import { isRunInProgress, RunStatus, VerdictBadge } from './run-status'
import { openTestDialog, openTestEditor, startTestRun } from './test-dialogs'
import { getTestDraftKey, type TestDraft } from './test-draft'
import './tests.css'

const runFiles = (fileNames: string[]): unknown => startTestRun({ fileNames }).catch(showErrorToast)

const openRunOptions = (fileNames: string[]): void => openTestDialog({ kind: 'run-options', fileNames })

/** A verdict is shown only for a whole run of the file's current text. */
function TestFileStatus({ fileName, revision }: TestFileEntry): ReactNode {
  const t = useTestText()
  const run = useHostStore((host) => host.testRun)
  const [draft] = useDraft<TestDraft | undefined>(getTestDraftKey(fileName), undefined)
  if (draft) return t('unsaved')
  const isCurrent = run?.files.some((file) => file.fileName === fileName && file.revision === revision)
  const results = run?.status === 'finished' && isCurrent ? run.results.filter(({ file }) => file === fileName) : []
  if (results.length === 0) return t('notRun')
  const passCount = results.filter(({ passed }) => passed).length
  return (
    <>
      <VerdictBadge passed={passCount === results.length} passCount={passCount} totalCount={results.length} />
      {results.some(({ mocked }) => mocked) && <MockBadge kind="answered" />}
    </>
  )
}

function TestFileRow({ entry, isRunning }: { entry: TestFileEntry; isRunning: boolean }): ReactNode {
  const t = useTestText()
  const { fileName } = entry
  const editFile = (): unknown => openTestEditor(fileName).catch(showErrorToast)
  return (
    <ListRow
      title={fileName.replace(TEST_FILE_SUFFIX, '')}
      icon={FlaskConical}
      detail={<TestFileStatus {...entry} />}
      onClick={editFile}
      menu={[
        { label: t('run'), icon: Play, disabled: isRunning, onSelect: () => runFiles([fileName]) },
        {
          label: t('runWith'),
          icon: SlidersHorizontal,
          disabled: isRunning,
          onSelect: () => openRunOptions([fileName]),
        },
        { label: t('edit'), icon: Pencil, onSelect: editFile },
        { label: t('exportFile'), icon: Download, onSelect: () => exportTestFile(fileName).catch(showErrorToast) },
        'separator',
        {
          label: t('delete'),
          icon: Trash,
          danger: true,
          onSelect: () => deleteTestFile(fileName).catch(showErrorToast),
        },
      ]}
    />
  )
}

export function TestList(): ReactNode {
  const t = useTestText()
  const entries = useHostStore((host) => host.tests)
  const run = useHostStore((host) => host.testRun)
  const fileNames = entries.map(({ fileName }) => fileName)
  const isRunning = !!run && isRunInProgress(run)
  const disabled = isRunning || entries.length === 0
  const group = t('tests')
  useCommands([
    { id: 'run-tests', title: t('runAll'), group, icon: Play, disabled, run: () => runFiles(fileNames) },
    { id: 'import-test', title: t('importFile'), group, icon: FileUp, run: openTestFilePicker },
  ])
  if (entries.length === 0 && !isRunning) return null
  return (
    <>
      <ListHeading title={t('testFiles')}>
        <IconButton size="small" icon={FileUp} label={t('importFile')} onClick={openTestFilePicker} />
        <IconButton
          size="small"
          icon={SlidersHorizontal}
          label={t('runAllWith')}
          disabled={disabled}
          onClick={() => openRunOptions(fileNames)}
        />
        <IconButton
          size="small"
          icon={Play}
          label={t('runAll')}
          disabled={disabled}
          onClick={() => runFiles(fileNames)}
        />
      </ListHeading>
      <ul className="list" aria-label={t('testFiles')}>
        {entries.map((entry) => (
          <TestFileRow key={entry.fileName} entry={entry} isRunning={isRunning} />
        ))}
      </ul>
      {run && (
        <div className="test-run-summary">
          <RunStatus run={run} />
          <Button size="small" onClick={() => openTestDialog({ kind: 'results' })}>
            {t('showResults')}
          </Button>
        </div>
      )}
    </>
  )
}
