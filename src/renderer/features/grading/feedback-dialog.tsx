// Shows one student's feedback exactly as it is exported.
import { Download } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { Language } from '../../../core/common/localized-text'
import { createFeedbackFiles } from '../../../core/grading/reports/export-reports'
import { getStudentLabel } from '../../../core/grading/result-summary'
import type { GradedStudent } from '../../../core/grading/student-result'
import type { GradingRow } from '../../../core/host-api/grading'
import { ExportPolicy } from '../../../core/trace/masking/export-mask'
import { Button, CopyButton, Dialog, saveFile, SegmentedControl, showErrorToast } from '../../components'
import { callHost } from '../../host-client/host'
import { getCurrentLanguage } from '../../i18n/i18n'
import { showMaskedCount, useExportMaskStore } from '../../widgets/export-masking/export-masking'
import { openResults } from './grading-view'
import { useGradingText } from './messages'

export function FeedbackDialog({ row }: { row: GradingRow }): ReactNode {
  const t = useGradingText()
  const [language, setLanguage] = useState(getCurrentLanguage)
  const [students, setStudents] = useState<GradedStudent[]>([])
  // Each result has its own trace, so this id changes when the student is graded again.
  const checkTraceId = row.summary?.checkTraceId
  useEffect(() => {
    if (checkTraceId) callHost('grading.read', { ids: [row.id] }).then(setStudents, showErrorToast)
  }, [row.id, checkTraceId])
  const policy = new ExportPolicy(useExportMaskStore())
  const [file] = createFeedbackFiles(students, { language, policy })
  const title = t('feedbackFor', { student: getStudentLabel(row) })
  function saveFeedback(): void {
    if (file) saveFile(file.fileName, file.text, 'text/plain')
    showMaskedCount(policy.maskedCount)
  }
  const languageOptions = [
    { value: 'en' as const, label: t('english') },
    { value: 'zh' as const, label: t('chinese') },
  ]
  const footer = (
    <>
      <SegmentedControl<Language>
        label={t('feedbackLanguage')}
        options={languageOptions}
        value={language}
        onValue={setLanguage}
      />
      <span className="grow" />
      <CopyButton text={file?.text ?? ''} />
      <Button onClick={openResults}>{t('backToResults')}</Button>
      <Button variant="primary" icon={Download} disabled={!file} onClick={saveFeedback}>
        {t('save')}
      </Button>
    </>
  )
  return (
    <Dialog size="large" title={title} footer={footer} onClose={openResults}>
      <pre className="grading-feedback" role="region" aria-label={title} tabIndex={0}>
        {file?.text}
      </pre>
    </Dialog>
  )
}
