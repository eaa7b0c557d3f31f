import { realpathSync, statSync } from 'node:fs'
import { isAbsolute, join, relative, sep } from 'node:path'
import type { LocalizedText } from '../../core/common/localized-text'
import { createInvalidProblem } from '../../core/common/problem'
import { createReadError } from './files'

/**
 * Returns the real path of a regular file, which a symbolic link must not have moved out of `directory`.
 * `directoryName` describes `directory` in the error.
 */
export function resolveContainedFile(directory: string, path: string, directoryName: LocalizedText): string {
  let realPath: string
  try {
    realPath = realpathSync(join(directory, path))
  } catch (error) {
    throw createReadError(join(directory, path), error)
  }
  const relativePath = relative(realpathSync(directory), realPath)
  if (relativePath.split(sep)[0] === '..' || isAbsolute(relativePath))
    throw createInvalidProblem(
      `"${path}" is a link to a file outside ${directoryName.en}.`,
      `“${path}”链接到了${directoryName.zh}之外的文件。`,
    )
  if (!statSync(realPath).isFile()) throw createInvalidProblem(`"${path}" is not a file.`, `“${path}”不是文件。`)
  return realPath
}
