// Stores imported lessons in the data directory, each as an ordinary lesson directory.
import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInvalidProblem } from '../../core/common/problem'
import type { LessonImportResult } from '../../core/host-api/lessons'
import type { CallParams } from '../../core/host-api/socket'
import { parseLessonBundle } from '../../core/lessons/bundle'
import type { LessonBundle } from '../../core/lessons/lesson-files'
import { withDataLock } from '../system/file-lock'
import { createPrivateDirectory, createWriteError, PRIVATE_FILE_MODE, renameWithRetry } from '../system/files'
import type { HostStateStore } from '../system/state-store'
import { getImportDirectory, listLessons, requireLesson } from './lesson-directories'

function writeBundleFiles(directory: string, { files, assets }: LessonBundle): void {
  const assetEntries = Object.entries(assets).map(([path, base64]) => [path, Buffer.from(base64, 'base64')] as const)
  for (const [path, content] of [...Object.entries(files), ...assetEntries]) {
    createPrivateDirectory(dirname(join(directory, path)))
    writeFileSync(join(directory, path), content, { mode: PRIVATE_FILE_MODE, flush: true })
  }
}

/** Writes to a hidden directory first, so that a failed write leaves the lesson in `directory` as it was. */
function writeLessonDirectory(directory: string, bundle: LessonBundle): void {
  createPrivateDirectory(dirname(directory))
  const temporaryDirectory = mkdtempSync(join(dirname(directory), '.import-'))
  const newDirectory = join(temporaryDirectory, 'new')
  const oldDirectory = join(temporaryDirectory, 'old')
  try {
    writeBundleFiles(newDirectory, bundle)
    if (existsSync(directory)) renameWithRetry(directory, oldDirectory)
    renameWithRetry(newDirectory, directory)
  } finally {
    if (!existsSync(directory) && existsSync(oldDirectory)) renameWithRetry(oldDirectory, directory)
    rmSync(temporaryDirectory, { recursive: true, force: true })
  }
}

export function importLesson(
  state: HostStateStore,
  request: CallParams<'lessons.import'>,
): Promise<LessonImportResult> {
  const bundle = parseLessonBundle(request.text, request.fileName)
  const { dataDir } = state.current
  const getDirectory = (id: string): string => join(getImportDirectory(dataDir), id)
  return withDataLock(dataDir, () => {
    // The file systems of macOS and Windows ignore letter case.
    const lessonById = new Map(listLessons(state).map((lesson) => [lesson.id.toLowerCase(), lesson]))
    const isIdInUse = (id: string): boolean => lessonById.has(id.toLowerCase()) || existsSync(getDirectory(id))
    const existingLesson = lessonById.get(bundle.id.toLowerCase())
    let { id } = bundle
    if (request.onConflict === 'replace' && existingLesson?.isImported) {
      id = existingLesson.id
    } else if (existingLesson && request.onConflict !== 'keep-both') {
      return { id: existingLesson.id, conflict: { isReplaceable: !!existingLesson.isImported } }
    } else {
      for (let suffix = 2; isIdInUse(id); suffix++) id = `${bundle.id}-${suffix}`
    }
    try {
      writeLessonDirectory(getDirectory(id), bundle)
    } catch (error) {
      throw createWriteError(getDirectory(id), error)
    }
    return { id }
  })
}

export function removeImportedLesson(state: HostStateStore, id: string): Promise<void> {
  return withDataLock(state.current.dataDir, () => {
    const { directory, isImported } = requireLesson(state, id)
    if (!isImported) throw createInvalidProblem(`“${id}” is not an imported lesson.`, `“${id}”不是导入的课程。`)
    try {
      rmSync(directory, { recursive: true })
    } catch (error) {
      throw createWriteError(directory, error)
    }
  })
}
