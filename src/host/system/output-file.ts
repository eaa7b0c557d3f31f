// Writes a file at a path that the user chose, such as an export.
import { accessSync, chmodSync, constants, lstatSync, promises as fs, realpathSync, statSync } from 'node:fs'
import { resolve } from 'node:path'
import { Problem } from '../../core/common/problem'
import { deferSignals } from './defer-signals'
import { createWriteError, writeFileAtomically } from './files'

/** The umask applies to it. */
const NEW_FILE_MODE = 0o666
const PERMISSION_BITS = 0o777

/** A path that names an open file descriptor. The shell may have opened a regular file for it, as in `>> log`. */
const DESCRIPTOR_PATH_PATTERN = /^\/(dev\/(stdout$|stderr$|fd\/)|proc\/\w+\/fd\/)/

/** True for a regular file that `path` names directly or through a symbolic link. */
export const isReplaceableFile = (path: string): boolean =>
  !!statSync(path, { throwIfNoEntry: false })?.isFile() && !DESCRIPTOR_PATH_PATTERN.test(resolve(path))

/** Replaces the target of a symbolic link and not the link, and keeps the file's permissions. */
export function replaceFile(path: string, chunks: Iterable<string>): void {
  const mode = statSync(path).mode & PERMISSION_BITS
  // A rename would succeed even if the file is read-only.
  accessSync(path, constants.W_OK)
  writeFileAtomically(realpathSync(path), chunks, mode)
  chmodSync(path, mode)
}

/**
 * Writes a regular file atomically, so a failed write leaves the old content or no file, and Ctrl-C leaves no temporary
 * file. A device, a FIFO and a dangling link have no content to lose and must not be replaced, so they are written
 * directly.
 */
export async function writeOutputFile(path: string, chunks: Iterable<string>): Promise<void> {
  try {
    if (isReplaceableFile(path)) await deferSignals(() => replaceFile(path, chunks))
    else if (lstatSync(path, { throwIfNoEntry: false })) await fs.writeFile(path, chunks, { flag: 'a' })
    else await deferSignals(() => writeFileAtomically(path, chunks, NEW_FILE_MODE))
  } catch (error) {
    throw error instanceof Problem ? error : createWriteError(path, error)
  }
}
