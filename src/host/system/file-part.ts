import { basename, extname } from 'node:path'
import { limits } from '../../core/common/limits'
import type { FilePart } from '../../core/protocol/model'
import { readFileWithLimit } from './files'

/** Base64 encodes 3 bytes as 4 characters. */
const MAX_FILE_BYTES = (limits.messageBytes * 3) / 4

const DEFAULT_MEDIA_TYPE = 'application/octet-stream'

/** TypeScript and Rust extensions that are registered for other formats: `.ts` would be sent as `video/mp2t`. */
const AMBIGUOUS_EXTENSIONS = new Set(['.ts', '.mts', '.rs'])

async function getMediaType(path: string): Promise<string> {
  const extension = extname(path).toLowerCase()
  if (AMBIGUOUS_EXTENSIONS.has(extension)) return DEFAULT_MEDIA_TYPE
  const { default: mime } = await import('mime')
  return mime.getType(extension) ?? DEFAULT_MEDIA_TYPE
}

export async function readFilePart(path: string): Promise<FilePart> {
  const bytes = readFileWithLimit(path, MAX_FILE_BYTES).toString('base64')
  return { kind: 'file', bytes, filename: basename(path), mediaType: await getMediaType(path) }
}
