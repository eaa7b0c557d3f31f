// Reads the built-in lessons, the imported ones, and those in the user's directories.
import { basename, join } from 'node:path'
import { limits } from '../../core/common/limits'
import { createInvalidProblem, getProblemText } from '../../core/common/problem'
import { MAX_ASSET_BYTES, parseAssetPath } from '../../core/lessons/asset-path'
import { findMisnamedFiles, isLessonFileName, type LessonFiles } from '../../core/lessons/lesson-files'
import { TEST_FILE_SUFFIX } from '../../core/testing/format/file-encoding'
import { listSubdirectories } from '../storage/user-directories'
import { resolveContainedFile } from '../system/contained-file'
import { createReadError, isNotFoundError, listDirectory, readFileWithLimit } from '../system/files'
import { resourcesDir } from '../system/installation'
import type { HostStateStore } from '../system/state-store'

export interface StoredLesson extends LessonFiles {
  directory: string
}

export const getImportDirectory = (dataDir: string): string => join(dataDir, 'lessons')

/** Returns no entry if `directory` has nothing that looks like a lesson file. */
function readLessonDirectory(directory: string): StoredLesson[] {
  const lesson: StoredLesson = { id: basename(directory), directory, files: {} }
  try {
    const names = listDirectory(directory)
    const misnamedFiles = findMisnamedFiles(names)
    if (misnamedFiles.length === 0 && !names.some(isLessonFileName)) return []
    if (misnamedFiles.length > 0) lesson.misnamedFiles = misnamedFiles
    const testFileNames = names.filter((name) => TEST_FILE_SUFFIX.test(name))
    if (testFileNames.length > 0) lesson.testFileNames = testFileNames
    for (const name of names.filter(isLessonFileName))
      lesson.files[name] = new TextDecoder().decode(readFileWithLimit(join(directory, name), limits.cardBytes))
    return [lesson]
  } catch (error) {
    return [{ id: lesson.id, directory, files: {}, problem: getProblemText(error) }]
  }
}

const readSubdirectories = (root: string): StoredLesson[] =>
  listSubdirectories(root).flatMap(({ path }) => readLessonDirectory(path))

function readLessonRoot(root: string): StoredLesson[] {
  const lessons = readSubdirectories(root)
  // A directory of lessons may also contain notes, which are not a misnamed lesson.
  const rootLessons = readLessonDirectory(root).filter(
    ({ files, problem }) => lessons.length === 0 || problem || Object.keys(files).length > 0,
  )
  return [...rootLessons, ...lessons]
}

function readImportedLessons(root: string): StoredLesson[] {
  try {
    return readSubdirectories(root).map((lesson) => ({ ...lesson, isImported: true }))
  } catch (error) {
    if (isNotFoundError(error)) return []
    throw error
  }
}

/** Each of the user's directories is a lesson or contains lessons. A later lesson replaces an earlier one with its id. */
export function listLessons(state: HostStateStore): StoredLesson[] {
  const { dataDir, settings } = state.current
  const importDirectory = getImportDirectory(dataDir)
  const lessons = [join(resourcesDir, 'lessons'), importDirectory, ...settings.lessonFolders].flatMap((root) => {
    try {
      return root === importDirectory ? readImportedLessons(root) : readLessonRoot(root)
    } catch (error) {
      state.addNotice(createReadError(root, error).text)
      return []
    }
  })
  return [...new Map(lessons.map((lesson) => [lesson.id, lesson])).values()]
}

export function requireLesson(state: HostStateStore, id: string): StoredLesson {
  const lesson = listLessons(state).find((candidate) => candidate.id === id)
  if (lesson) return lesson
  throw createInvalidProblem(`The lesson “${id}” no longer exists.`, `课程“${id}”已不存在。`)
}

/** Throws if `path` is not a file inside the lesson's directory. */
export const resolveLessonFile = ({ directory }: StoredLesson, path: string): string =>
  resolveContainedFile(directory, parseAssetPath(path), { en: 'the lesson’s directory', zh: '课程目录' })

export const readLessonAsset = (lesson: StoredLesson, path: string): Buffer =>
  readFileWithLimit(resolveLessonFile(lesson, path), MAX_ASSET_BYTES)
