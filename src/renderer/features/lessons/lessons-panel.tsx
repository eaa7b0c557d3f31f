// The Learn tab: the list of lessons, or the one that is open.
import { FileUp, GraduationCap, RefreshCw, RotateCcw, X } from 'lucide-react'
import { useEffect, type ReactNode } from 'react'
import type { InvalidLesson } from '../../../core/lessons/lesson'
import { Button, IconButton, ListHeading, Notice, ProblemNotice, showErrorToast } from '../../components'
import { useHostStore } from '../../host-client/host'
import { useCommands } from '../../state/workspace/commands'
import { useLocalize } from '../../i18n/i18n'
import { LessonView } from './lesson-view'
import './lessons.css'
import { useFinishedLessonIds } from './finished-lessons'
import { getListedTitle, loadLessons, useLessonListStore } from './lesson-list-store'
import { LessonRow } from './lesson-row'
import { leaveLesson, resetStep, startLesson, useLessonStore } from './lesson-store'
import { deleteLesson, openLessonFilePicker } from './lesson-transfer'
import { useLessonText } from './messages'
import { useTransferText } from './transfer-messages'

const reloadLessons = (): void => void loadLessons().catch(showErrorToast)

function InvalidLessonNotice({ lesson: { id, problem, isImported } }: { lesson: InvalidLesson }): ReactNode {
  const t = useTransferText()
  const deleteButton = isImported && (
    <Button size="small" onClick={() => deleteLesson(id).catch(showErrorToast)}>
      {t('delete')}
    </Button>
  )
  return <ProblemNotice problem={problem} action={deleteButton} />
}

export function LessonsPanel(): ReactNode {
  const t = useLessonText()
  const localize = useLocalize()
  const session = useLessonStore((state) => state.session)
  const finished = useFinishedLessonIds()
  const entries = useLessonListStore((state) => state.entries)
  const importLabel = useTransferText()('import')
  const directories = useHostStore(({ settings }) => settings.lessonFolders.join('\n'))
  useEffect(reloadLessons, [directories])
  const hasOwnLessons = directories !== '' || entries.some(({ isImported }) => isImported)

  const lessons = entries.filter((entry) => 'steps' in entry)
  const group = t('lessons')
  useCommands([
    ...lessons.map((lesson, index) => ({
      id: `lesson.${lesson.id}`,
      title: t('start', { number: index + 1, title: getListedTitle(entries, lesson.id) }),
      group,
      icon: GraduationCap,
      run: () => startLesson(lesson),
    })),
    { id: 'import-lesson', title: importLabel, group, icon: FileUp, run: openLessonFilePicker },
    { id: 'lesson.reset', title: t('reset'), group, icon: RotateCcw, disabled: !session, run: resetStep },
    { id: 'lesson.leave', title: t('leave'), group, icon: X, disabled: !session, run: leaveLesson },
  ])
  if (session)
    return <LessonView session={session} next={lessons[lessons.findIndex(({ id }) => id === session.lesson.id) + 1]} />

  const finishedCount = lessons.filter(({ id }) => finished.includes(id)).length
  return (
    <section className="lesson-list" aria-label={group}>
      <ListHeading title={group}>
        {finishedCount > 0 && (
          <span className="muted">{t('progress', { done: finishedCount, total: lessons.length })}</span>
        )}
        {hasOwnLessons && <IconButton size="small" icon={RefreshCw} label={t('reload')} onClick={reloadLessons} />}
        <IconButton size="small" icon={FileUp} label={importLabel} onClick={openLessonFilePicker} />
      </ListHeading>
      {finishedCount === 0 && <p className="muted">{t('about')}</p>}
      {entries.map((entry) => 'problem' in entry && <InvalidLessonNotice key={entry.id} lesson={entry} />)}
      {lessons
        .flatMap(({ warnings = [] }) => warnings)
        .map((warning) => (
          <Notice key={warning.en} tone="warning">
            {localize(warning)}
          </Notice>
        ))}
      <ul className="list">
        {lessons.map((lesson) => (
          <LessonRow
            key={lesson.id}
            lesson={lesson}
            title={getListedTitle(entries, lesson.id)}
            finished={finished.includes(lesson.id)}
          />
        ))}
      </ul>
    </section>
  )
}
