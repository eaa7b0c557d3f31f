import { strToU8, zipSync } from 'fflate'
import type { Language } from '../../../core/common/localized-text'
import { createFeedbackFiles, formatResultsCsv } from '../../../core/grading/reports/export-reports'
import { reportLabels } from '../../../core/grading/reports/report-labels'
import type { GradedStudent } from '../../../core/grading/student-result'
import type { GradingRow } from '../../../core/host-api/grading'
import { ExportPolicy } from '../../../core/trace/masking/export-mask'
import { saveFile } from '../../components'
import { callHost } from '../../host-client/host'
import { getCurrentLanguage } from '../../i18n/i18n'
import { getExportMaskOptions, showMaskedCount } from '../../widgets/export-masking/export-masking'
import { useGradingText } from './messages'

const readStudents = (rows: GradingRow[]): Promise<GradedStudent[]> =>
  callHost('grading.read', { ids: rows.map(({ id }) => id) })

export async function exportResultsCsv(rows: GradingRow[]): Promise<void> {
  const policy = new ExportPolicy(getExportMaskOptions())
  const text = await formatResultsCsv(await readStudents(rows), { language: getCurrentLanguage(), policy })
  saveFile(`${useGradingText.translate('resultsFileName')}.csv`, text, 'text/csv')
  showMaskedCount(policy.maskedCount)
}

export async function exportFeedbackArchive(rows: GradingRow[], language: Language): Promise<void> {
  const policy = new ExportPolicy(getExportMaskOptions())
  const files = createFeedbackFiles(await readStudents(rows), { language, policy })
  const archive = zipSync(Object.fromEntries(files.map(({ fileName, text }) => [fileName, strToU8(text)])))
  saveFile(`${reportLabels[language].feedbackFileSuffix}.zip`, new Uint8Array(archive), 'application/zip')
  showMaskedCount(policy.maskedCount)
}
