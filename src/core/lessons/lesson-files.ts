import type { LocalizedText } from '../common/localized-text'

const TEXT_FILE_NAMES = ['en.md', 'zh-CN.md']
const LESSON_FILE_NAMES = [...TEXT_FILE_NAMES, 'lesson.json', 'flow.json']

/** The unparsed contents of a lesson directory. */
export interface LessonFiles {
  id: string
  /** The text of each file, keyed by file name. */
  files: Record<string, string>
  /** The names of its test files, which are read when they run. */
  testFileNames?: string[]
  isImported?: boolean
  /** The files that look like lesson files, but do not have one of their names. */
  misnamedFiles?: string[]
  /** Set if the directory or one of its lesson files is unreadable or too large. */
  problem?: LocalizedText
}

const includesName = (names: string[], name: string): boolean =>
  names.some((other) => other.toLowerCase() === name.toLowerCase())

export const isLessonFileName = (name: string): boolean => includesName(LESSON_FILE_NAMES, name)

/** Returns the key of `files` that equals `name` except for letter case, or else `name`. */
export const findFileName = (files: LessonFiles['files'], name: string): string =>
  Object.keys(files).find((fileName) => includesName([name], fileName)) ?? name

const TEXT_FILE_PATTERN = /\.(?:md|markdown)(?:\.txt)?$|^(?:en|zh(?:[-_]CN)?)(?:\.txt|\.docx?|\.rtf)?$/i
const DATA_FILE_PATTERN = /\.(?:json[c5]?|ya?ml)(?:\.txt)?$|^(?:lesson|flow)(?:\.txt)?$/i

/** Returns each Markdown or data file in `names`, such as `zh.md` or `lesson.json.txt`, whose kind of file is missing. */
export function findMisnamedFiles(names: string[]): string[] {
  const isTextMissing = TEXT_FILE_NAMES.some((name) => !includesName(names, name))
  const isPlanMissing = !includesName(names, 'lesson.json')
  const isFlowMissing = !includesName(names, 'flow.json')
  return names.filter((name) => {
    if (isLessonFileName(name) || /^(?:\.|readme|licen[cs]e|changelog|package)/i.test(name)) return false
    if (TEXT_FILE_PATTERN.test(name)) return isTextMissing
    return DATA_FILE_PATTERN.test(name) && (/flow/i.test(name) ? isFlowMissing : isPlanMissing)
  })
}

export function describeMisnamedFile(path: string): LocalizedText {
  return {
    en: `${path} is not read. The files of a lesson are named ${LESSON_FILE_NAMES.join(', ')}.`,
    zh: `${path} 未被读取。课程的文件名应为 ${LESSON_FILE_NAMES.join('、')}。`,
  }
}

export const BUNDLE_FORMAT = 'baton-lesson'
export const MAX_BUNDLE_BYTES = 64 * 2 ** 20

/** An exported lesson. */
export interface LessonBundle {
  format: typeof BUNDLE_FORMAT
  version: number
  id: string
  /** The text of the lesson's files and of its tests, by file name. */
  files: Record<string, string>
  /** The base64 content of its images and of the files that its tests send, by relative path. */
  assets: Record<string, string>
}
