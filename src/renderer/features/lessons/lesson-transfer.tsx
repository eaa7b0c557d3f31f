// Imports, exports and deletes a lesson.
import type { ReactNode } from 'react'
import { decodeJsonDocument } from '../../../core/common/json-document'
import { createInvalidProblem } from '../../../core/common/problem'
import type { ImportConflictAction, LessonImportResult } from '../../../core/host-api/lessons'
import { BUNDLE_FORMAT, MAX_BUNDLE_BYTES } from '../../../core/lessons/lesson-files'
import { Button, confirmAction, Dialog, saveFile, showErrorToast, showToast } from '../../components'
import { useComponentText } from '../../components/messages'
import { pickFiles } from '../../components/pick-files'
import { callHost } from '../../host-client/host'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { showSidebarSection } from '../../state/workspace/sidebar-section'
import { getExportMaskOptions, showMaskedCount } from '../../widgets/export-masking/export-masking'
import { getListedTitle, loadLessons, useLessonListStore } from './lesson-list-store'
import { startLesson } from './lesson-store'
import { useTransferText } from './transfer-messages'

interface ImportedFile {
  fileName: string
  text: string
}

const getLessonTitle = (id: string): string => getListedTitle(useLessonListStore.getState().entries, id)

function startListedLesson(id: string): void {
  const entry = useLessonListStore.getState().entries.find((candidate) => candidate.id === id)
  if (entry && 'steps' in entry) startLesson(entry)
}

function ImportConflictDialog({ file, result }: { file: ImportedFile; result: LessonImportResult }): ReactNode {
  const t = useTransferText()
  const isReplaceable = result.conflict?.isReplaceable
  function resolveConflict(action: ImportConflictAction): void {
    closeDialog()
    importLesson(file, action).catch(showErrorToast)
  }
  const footer = (
    <>
      <Button onClick={closeDialog}>{useComponentText()('cancel')}</Button>
      {isReplaceable && (
        <Button variant="danger" onClick={() => resolveConflict('replace')}>
          {t('replace')}
        </Button>
      )}
      <Button variant="primary" onClick={() => resolveConflict('keep-both')}>
        {t('keepBoth')}
      </Button>
    </>
  )
  const values = { id: result.id, title: getLessonTitle(result.id) }
  const description = t(isReplaceable ? 'conflictReplaceable' : 'conflict', values)
  return (
    <Dialog size="small" title={t('conflictTitle')} description={description} footer={footer} onClose={closeDialog} />
  )
}

async function importLesson(file: ImportedFile, onConflict?: ImportConflictAction): Promise<void> {
  const result = await callHost('lessons.import', { ...file, onConflict })
  await loadLessons()
  if (result.conflict) return openDialog(<ImportConflictDialog file={file} result={result} />)
  showSidebarSection('lessons')
  const t = useTransferText.translate
  // The lesson is listed after the built-in ones, which fill a small window.
  const action = { getLabel: () => t('start'), run: () => startListedLesson(result.id) }
  showToast(() => t('imported', { title: getLessonTitle(result.id) }), { tone: 'success', action })
}

async function importLessonFile(file: File): Promise<void> {
  const megabytes = MAX_BUNDLE_BYTES / 2 ** 20
  if (file.size > MAX_BUNDLE_BYTES)
    throw createInvalidProblem(
      `${file.name} is larger than the limit of ${megabytes} MB.`,
      `${file.name} 超过了 ${megabytes} MB 的上限。`,
    )
  await importLesson({ fileName: file.name, text: decodeJsonDocument(await file.bytes(), file.name) })
}

export function openLessonFilePicker(): void {
  pickFiles(([file]) => file && void importLessonFile(file).catch(showErrorToast), { accept: '.json' })
}

export async function exportLesson(id: string): Promise<void> {
  const { bundle, maskedCount } = await callHost('lessons.export', { id, ...getExportMaskOptions() })
  saveFile(`${bundle.id}.${BUNDLE_FORMAT}.json`, `${JSON.stringify(bundle, null, 2)}\n`, 'application/json')
  showMaskedCount(maskedCount)
}

export async function deleteLesson(id: string): Promise<void> {
  const t = useTransferText.translate
  const description = t('deleteHint', { title: getLessonTitle(id) })
  if (!(await confirmAction({ title: t('deleteTitle'), description, action: t('delete') }))) return
  await callHost('lessons.remove', { id })
  await loadLessons()
}
