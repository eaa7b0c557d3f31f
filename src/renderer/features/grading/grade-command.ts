import { ClipboardCheck } from 'lucide-react'
import type { Command } from '../../state/workspace/commands'
import { openGradingDialog } from './grading-view'
import { useGradingText } from './messages'

export function useGradeCommand(): Command {
  const t = useGradingText()
  return { id: 'grade-class', title: t('gradeClass'), group: t('class'), icon: ClipboardCheck, run: openGradingDialog }
}
