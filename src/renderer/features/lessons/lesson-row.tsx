import { BookOpen, CircleCheck, Download, Ellipsis, Printer, Trash } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Lesson } from '../../../core/lessons/lesson'
import { hasGoal } from '../../../core/lessons/plan'
import { IconButton, Menu, showErrorToast, type MenuItem } from '../../components'
import { useComponentText } from '../../components/messages'
import { openDialog } from '../../state/workspace/dialogs'
import { useExportMaskStore } from '../../widgets/export-masking/export-masking'
import { useExportMaskingText } from '../../widgets/export-masking/messages'
import { HandoutDialog } from './handout-dialog'
import { startLesson } from './lesson-store'
import { deleteLesson, exportLesson } from './lesson-transfer'
import { useLessonText } from './messages'
import { useTransferText } from './transfer-messages'

function useMenuItems({ id, isImported }: Lesson): MenuItem[] {
  const t = useTransferText()
  const keepContent = useExportMaskStore((options) => options.keepContent)
  return [
    { label: t('export'), icon: Download, onSelect: () => exportLesson(id).catch(showErrorToast) },
    { label: t('handout'), icon: Printer, onSelect: () => openDialog(<HandoutDialog lessonId={id} />) },
    'separator',
    {
      label: useExportMaskingText()('keepContent'),
      checked: keepContent,
      onSelect: () => useExportMaskStore.setState({ keepContent: !keepContent }),
    },
    isImported && 'separator',
    isImported && {
      label: t('delete'),
      icon: Trash,
      danger: true,
      onSelect: () => deleteLesson(id).catch(showErrorToast),
    },
  ]
}

export function LessonRow({
  lesson,
  title,
  finished,
}: {
  lesson: Lesson
  title: string
  finished: boolean
}): ReactNode {
  const t = useLessonText()
  const menuLabel = useComponentText()('actionsFor', { name: title })
  return (
    <li className="list-row">
      <button type="button" className="list-row-main" onClick={() => startLesson(lesson)}>
        {finished ? (
          <CircleCheck role="img" aria-label={t('finished')} data-tone="success" />
        ) : (
          !lesson.steps.some(hasGoal) && <BookOpen />
        )}
        {title}
      </button>
      <Menu
        align="start"
        items={useMenuItems(lesson)}
        trigger={<IconButton size="small" icon={Ellipsis} label={menuLabel} />}
      />
    </li>
  )
}
