import { Download, Pencil, Play } from 'lucide-react'
import type { ReactNode } from 'react'
import { listTestNames } from '../../../core/grading/result-summary'
import type { GradingRow, GradingState } from '../../../core/host-api/grading'
import { Button, Dialog, Menu, showErrorToast } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { useExportMaskStore } from '../../widgets/export-masking/export-masking'
import { useExportMaskingText } from '../../widgets/export-masking/messages'
import { exportFeedbackArchive, exportResultsCsv } from './export-actions'
import { countGradedRows, formatGradingStatus, isGradingInProgress } from './grading-status'
import { closeGradingDialog, openStudentList } from './grading-view'
import { useGradingText } from './messages'
import { ResultRow } from './result-row'

function ExportMenu({ rows }: { rows: GradingRow[] }): ReactNode {
  const t = useGradingText()
  const maskingText = useExportMaskingText()
  const { keepContent } = useExportMaskStore()
  const trigger = (
    <Button variant="primary" icon={Download} disabled={!rows.some(({ summary }) => summary)}>
      {t('export')}
    </Button>
  )
  return (
    <Menu
      trigger={trigger}
      items={[
        { label: t('exportCsv'), onSelect: () => exportResultsCsv(rows).catch(showErrorToast) },
        { label: t('exportFeedbackEn'), onSelect: () => exportFeedbackArchive(rows, 'en').catch(showErrorToast) },
        { label: t('exportFeedbackZh'), onSelect: () => exportFeedbackArchive(rows, 'zh').catch(showErrorToast) },
        'separator',
        {
          label: maskingText('keepContent'),
          checked: keepContent,
          onSelect: () => useExportMaskStore.setState({ keepContent: !keepContent }),
        },
      ]}
    />
  )
}

function ResultsFooter({ rows }: { rows: GradingRow[] }): ReactNode {
  const t = useGradingText()
  const isInProgress = isGradingInProgress(rows)
  const statusText = formatGradingStatus(rows)
  const ungradedIds = rows.filter(({ summary }) => !summary).map(({ id }) => id)
  const cancelGrading = (): unknown => callHost('grading.cancel', {}).catch(showErrorToast)
  const gradeRemaining = (): unknown => callHost('grading.run', { ids: ungradedIds }).catch(showErrorToast)
  return (
    <>
      <div className="grading-status grow">
        <div role="status">{statusText}</div>
        {isInProgress && <progress aria-label={statusText} value={countGradedRows(rows)} max={rows.length} />}
      </div>
      {isInProgress && <Button onClick={cancelGrading}>{t('cancel')}</Button>}
      {!isInProgress && ungradedIds.length > 0 && (
        <Button icon={Play} onClick={gradeRemaining}>
          {t('gradeRemaining', { count: ungradedIds.length })}
        </Button>
      )}
      <Button icon={Pencil} disabled={isInProgress} onClick={openStudentList}>
        {t('editList')}
      </Button>
      <ExportMenu rows={rows} />
    </>
  )
}

export function ResultsDialog({ grading: { rows, testFileName } }: { grading: GradingState }): ReactNode {
  const t = useGradingText()
  const testRevision = useHostStore((host) => host.tests.find(({ fileName }) => fileName === testFileName)?.revision)
  const testNames = listTestNames(rows.map(({ summary }) => summary))
  return (
    <Dialog
      size="large"
      className="grading-dialog"
      title={t('results')}
      description={testFileName ?? t('checksOnly')}
      footer={<ResultsFooter rows={rows} />}
      onClose={closeGradingDialog}
    >
      <div className="table-frame grading-table">
        <table aria-label={t('results')}>
          <thead>
            <tr>
              {[t('student'), t('outcome'), t('checks'), ...testNames].map((column, index) => (
                <th key={index} scope="col">
                  {column}
                </th>
              ))}
              <th scope="col">
                <span className="sr-only">{t('actions')}</span>
              </th>
            </tr>
          </thead>
          <tbody>
            {rows.map((row) => (
              <ResultRow key={row.id} row={row} testNames={testNames} testRevision={testRevision} />
            ))}
          </tbody>
        </table>
      </div>
    </Dialog>
  )
}
