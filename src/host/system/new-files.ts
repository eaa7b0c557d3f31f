// Writes a set of files into a directory of the user's: all of them or none, and never over an existing file.
import { closeSync, lstatSync, mkdirSync, openSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createInvalidProblem } from '../../core/common/problem'
import { createWriteError, removeFile } from './files'

/** Also true for a dangling link, which a write would follow. */
function isPathTaken(path: string): boolean {
  try {
    return lstatSync(path, { throwIfNoEntry: false }) !== undefined
  } catch (error) {
    throw createWriteError(path, error)
  }
}

/** The keys of `contentByPath` are relative to `directory`, which is created if necessary. */
export function writeNewFiles(directory: string, contentByPath: Map<string, string>): void {
  const takenPaths = [...contentByPath.keys()].filter((path) => isPathTaken(join(directory, path)))
  if (takenPaths.length > 0)
    throw createInvalidProblem(
      `${directory} already has ${takenPaths.join(', ')}, so nothing was written. Choose a new or empty directory.`,
      `${directory} 中已有 ${takenPaths.join('、')}，因此没有写入任何文件。请选择一个新目录或空目录。`,
    )

  const createdPaths: string[] = []
  for (const [relativePath, content] of contentByPath) {
    const path = join(directory, relativePath)
    try {
      mkdirSync(dirname(path), { recursive: true })
      // `wx` fails if another process has created the file since the check above.
      const descriptor = openSync(path, 'wx')
      createdPaths.push(path)
      try {
        writeFileSync(descriptor, content)
      } finally {
        closeSync(descriptor)
      }
    } catch (error) {
      for (const createdPath of createdPaths) removeFile(createdPath)
      throw createWriteError(path, error)
    }
  }
}
