// Writes the file parts of a task to a directory: never outside it, and never over an existing entry.
import { accessSync, closeSync, constants, mkdirSync, openSync, rmSync, writeFileSync } from 'node:fs'
import { sep } from 'node:path'
import { unescape } from 'node:querystring'
import { decodeBase64 } from '../../../core/common/bytes'
import { getProblemText, Problem } from '../../../core/common/problem'
import type { FilePart } from '../../../core/protocol/model'
import { parseHttpUrl } from '../../../core/protocol/url'
import type { TaskSnapshot } from '../../../core/trace/task-history'
import { createWriteError, getErrorCode } from '../../../host/system/files'
import { createInputError } from '../shared/input-error'
import type { SavedFile } from '../shared/task-result'
import { downloadFile, type DownloadContext } from './download'
import { formatFileName, sanitizeFileName, type FileName } from '../../../core/common/file-name'

/** Call it before the request, so that an unusable directory does not cost the answer. */
export function createOutputDirectory(directory: string): void {
  if (!directory) throw createInputError('The output directory is an empty string.')
  try {
    mkdirSync(directory, { recursive: true })
    accessSync(directory, constants.W_OK)
  } catch (error) {
    throw new Problem(createWriteError(directory, error).text, 'invalid')
  }
}

/** Returns the file parts of the artifacts, and then those of the status message or the Message reply. */
function getFileParts({ artifacts, statusMessage }: TaskSnapshot): FilePart[] {
  const parts = [...artifacts.flatMap((artifact) => artifact.parts), ...(statusMessage?.parts ?? [])]
  return parts.filter((part) => part.kind === 'file')
}

function getUrlFileName(url = ''): string {
  const encodedName = parseHttpUrl(url)?.pathname.split('/').at(-1) ?? ''
  return unescape(encodedName)
}

async function selectFileName({ filename, url, mediaType = '' }: FilePart): Promise<FileName> {
  const { default: mime } = await import('mime')
  const extension = mime.getExtension(mediaType)
  return sanitizeFileName(filename ?? getUrlFileName(url), extension ? `.${extension}` : '')
}

/** Returns false if `path` exists. The flag `wx` also refuses a symbolic link, even one whose target is missing. */
function writeNewFile(path: string, content: Uint8Array): boolean {
  let descriptor: number
  try {
    descriptor = openSync(path, 'wx')
  } catch (error) {
    if (['EEXIST', 'EISDIR'].includes(getErrorCode(error))) return false
    throw createWriteError(path, error)
  }
  try {
    writeFileSync(descriptor, content)
    return true
  } catch (error) {
    rmSync(path)
    throw createWriteError(path, error)
  } finally {
    closeSync(descriptor)
  }
}

/** Returns a function that writes a file under the first unused numbered form of its name, and returns the path. */
function createFileWriter(directory: string): (name: FileName, content: Uint8Array) => string {
  // `path.join` would resolve `link/..` to another directory than the system does.
  const pathPrefix = directory.endsWith(sep) ? directory : directory + sep
  const lastOrdinalByName = new Map<string, number>()
  return (name, content) => {
    const key = formatFileName(name, 1)
    for (let ordinal = (lastOrdinalByName.get(key) ?? 0) + 1; ; ordinal++) {
      lastOrdinalByName.set(key, ordinal)
      const path = pathPrefix + formatFileName(name, ordinal)
      if (writeNewFile(path, content)) return path
    }
  }
}

async function readPartContent(context: DownloadContext, { bytes, url }: FilePart): Promise<Uint8Array> {
  if (bytes === undefined) return downloadFile(context, url ?? '')
  try {
    // `Buffer.from` would skip invalid characters, and so save a damaged file.
    return decodeBase64(bytes)
  } catch {
    throw new Error('Its content is not valid Base64.')
  }
}

/** A part that cannot be saved has an `error` in its entry, and does not stop the others. */
export async function saveTaskFiles(
  context: DownloadContext,
  task: TaskSnapshot,
  directory: string,
): Promise<SavedFile[]> {
  const writeFile = createFileWriter(directory)
  const files: SavedFile[] = []
  for (const part of getFileParts(task)) {
    const { filename, url } = part
    try {
      const path = writeFile(await selectFileName(part), await readPartContent(context, part))
      files.push({ filename, url, path })
    } catch (error) {
      files.push({ filename, url, error: context.host.mask.maskText(getProblemText(error).en) })
    }
  }
  return files
}
