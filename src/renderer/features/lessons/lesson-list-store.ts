// The lessons that the host has, parsed.
import { create } from 'zustand'
import type { InvalidLesson, Lesson } from '../../../core/lessons/lesson'
import { callHost } from '../../host-client/host'
import { localizeText } from '../../i18n/i18n'

type LessonEntry = Lesson | InvalidLesson

export const useLessonListStore = create<{ entries: LessonEntry[] }>(() => ({ entries: [] }))

export async function loadLessons(): Promise<void> {
  // The import is dynamic so that markdown-it is not in the window's start-up bundle.
  const [{ parseLesson }, lessonFiles] = await Promise.all([
    import('../../../core/lessons/lesson'),
    callHost('lessons.list', {}),
  ])
  useLessonListStore.setState({ entries: lessonFiles.map(parseLesson) })
}

/** Returns the title of the lesson `id`. If another lesson has the same title, as a second import does, `id` is added. */
export function getListedTitle(entries: LessonEntry[], id: string): string {
  const lessons = entries.filter((entry) => 'steps' in entry)
  const lesson = lessons.find((candidate) => candidate.id === id)
  if (!lesson) return id
  const title = localizeText(lesson.title)
  const isAmbiguous = lessons.some((other) => other !== lesson && localizeText(other.title) === title)
  return isAmbiguous ? `${title} · ${id}` : title
}
