import { createInvalidProblem } from './problem'

/** Windows PowerShell, Notepad and Excel can write UTF-16, which always starts with a byte-order mark there. */
function getEncoding([firstByte, secondByte]: Uint8Array): string {
  if (firstByte === 0xff && secondByte === 0xfe) return 'utf-16le'
  return firstByte === 0xfe && secondByte === 0xff ? 'utf-16be' : 'utf-8'
}

/** Decodes a file that a user wrote, and removes its byte-order mark. `fileName` is used in the error message. */
export function decodeTextFile(bytes: Uint8Array, fileName: string): string {
  try {
    return new TextDecoder(getEncoding(bytes), { fatal: true }).decode(bytes)
  } catch {
    throw createInvalidProblem(
      `${fileName} is not in UTF-8. Save it as UTF-8.`,
      `${fileName} 不是 UTF-8 编码。请用 UTF-8 编码保存。`,
    )
  }
}
