import { useMemo, useState, type ReactNode } from 'react'
import type { LocalizedText } from '../../../core/common/localized-text'
import { getProblemText } from '../../../core/common/problem'
import {
  listRosterStudents,
  maskRosterCredentials,
  parseRoster,
  type RosterEntry,
} from '../../../core/grading/roster/parse-roster'
import type { Student } from '../../../core/grading/student-result'
import type { GradingRow } from '../../../core/host-api/grading'
import { Button, confirmAction, Dialog, Field, ProblemNotice, TextArea, useAsyncAction } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { useDraft } from '../../state/drafts/draft-store'
import { showSidebarSection } from '../../state/workspace/sidebar-section'
import { closeGradingDialog, openResults } from './grading-view'
import { useGradingText } from './messages'
import { rosterDraftKey, testFileDraftKey } from './roster-draft'
import { RosterPreview } from './roster-preview'
import { TestFileField } from './test-file-field'

function tryParseRoster(text: string): { entries: RosterEntry[]; listProblem?: LocalizedText } {
  try {
    return { entries: parseRoster(text) }
  } catch (error) {
    return { entries: [], listProblem: getProblemText(error) }
  }
}

function countListedRows(rows: GradingRow[], students: Student[]): number {
  const getKey = ({ name, url }: Student): string => JSON.stringify([name, url])
  return new Set(rows.map(getKey)).intersection(new Set(students.map(getKey))).size
}

/** The value is an empty string if no file is selected, or if the selected file has been deleted. */
function useTestFileName(): [string, (fileName: string) => void] {
  const [fileName, setFileName] = useDraft(testFileDraftKey, '')
  const exists = useHostStore((host) => host.tests.some((entry) => entry.fileName === fileName))
  return [exists ? fileName : '', setFileName]
}

export function RosterDialog(): ReactNode {
  const t = useGradingText()
  const localize = useLocalize()
  const grading = useHostStore((host) => host.grading)
  const [text, setText] = useDraft(rosterDraftKey, '')
  const [testFileName, setTestFileName] = useTestFileName()
  const [keepsResults, setKeepsResults] = useState(true)
  const { busy, problem, start } = useAsyncAction()
  const { entries, listProblem } = useMemo(() => tryParseRoster(text), [text])
  const students = listRosterStudents(entries)
  const invalidLines = entries.filter(({ kind }) => kind === 'invalid').map(({ line }) => line)
  const gradedRows = grading?.rows.filter(({ summary }) => summary) ?? []
  const reusableCount = testFileName === (grading?.testFileName ?? '') ? countListedRows(gradedRows, students) : 0
  const keptCount = keepsResults ? reusableCount : 0

  async function startGrading(): Promise<void> {
    const deletedCount = gradedRows.length - keptCount
    const description = t('replaceHint', { count: deletedCount })
    if (deletedCount > 0 && !(await confirmAction({ title: t('replaceTitle'), description, action: t('replace') })))
      return
    await callHost('grading.start', { students, testFileName: testFileName || undefined, keepsResults })
    showSidebarSection('tests')
    openResults()
  }

  function getActionLabel(): string {
    if (students.length === 0) return t('grade')
    return students.length > keptCount ? t('gradeCount', { count: students.length - keptCount }) : t('saveList')
  }

  const footer = (
    <>
      <ProblemNotice problem={problem} />
      <span className="grow truncate" role="status">
        {invalidLines.length > 0 && t('invalidLines', { count: invalidLines.length, lines: invalidLines.join(', ') })}
      </span>
      {grading && <Button onClick={openResults}>{t('backToResults')}</Button>}
      <Button type="submit" variant="primary" busy={busy} disabled={students.length === 0}>
        {getActionLabel()}
      </Button>
    </>
  )
  return (
    <Dialog
      size="large"
      className="grading-dialog"
      title={t('listTitle')}
      description={t('listDescription')}
      footer={footer}
      onClose={closeGradingDialog}
      onSubmit={() => start(startGrading)}
    >
      <Field label={t('list')} hint={t('listHint')} error={listProblem && localize(listProblem)}>
        <TextArea
          className="grading-list"
          rows={4}
          placeholder={t('listPlaceholder')}
          value={text}
          onValue={(value) => setText(maskRosterCredentials(value))}
        />
      </Field>
      {entries.length > 0 && <RosterPreview entries={entries} />}
      <TestFileField value={testFileName} onValue={setTestFileName} />
      {reusableCount > 0 && (
        <label className="row">
          <input type="checkbox" checked={keepsResults} onChange={(event) => setKeepsResults(event.target.checked)} />
          {t('keepResults', { count: reusableCount })}
        </label>
      )}
    </Dialog>
  )
}
