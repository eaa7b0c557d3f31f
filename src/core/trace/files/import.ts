import { parseJson } from '../../common/json'
import { limits } from '../../common/limits'
import { Problem, getProblemText } from '../../common/problem'
import type { ProgressListener } from '../../common/progress'
import { readTrace, createTraceTooLargeProblem, type TraceFileData } from './native'
import { readHar } from './har'
import { Trace } from '../trace'

/** A HAR file is parsed as one string, so it must stay below V8's maximum string length. */
const MAX_HAR_BYTES = 500 * 2 ** 20

/** Detects the format from the content, not from the file name. Throws if the file is too large to be a trace. */
export async function detectFileFormat(file: Blob): Promise<'native' | 'har'> {
  if (file.size > limits.traceBytes) throw createTraceTooLargeProblem()
  const prefix = await file.slice(0, 65_536).text()
  return /^\s*\{\s*"log"\s*:/.test(prefix) ? 'har' : 'native'
}

/** Reads a native trace or a HAR file. */
export async function readTraceData(
  file: Blob & { name?: string },
  title = file.name ?? 'HAR',
  onProgress?: ProgressListener,
): Promise<TraceFileData> {
  if ((await detectFileFormat(file)) === 'native')
    return readTrace(file.stream(), (byteCount) => onProgress?.(byteCount / file.size))
  if (file.size > MAX_HAR_BYTES)
    throw new Problem(
      { en: 'The HAR file is larger than the limit of 500 MB.', zh: 'HAR 文件超过了 500 MB 的上限。' },
      'invalid',
    )
  onProgress?.(0)
  let json: unknown
  try {
    json = parseJson(await file.text())
  } catch (error) {
    const reason = getProblemText(error)
    throw new Problem(
      { en: `The HAR file is not valid JSON: ${reason.en}`, zh: `HAR 文件不是有效的 JSON：${reason.zh}` },
      'invalid',
    )
  }
  // Parsing is one step, and takes less time than the conversion.
  onProgress?.(0.3)
  return readHar(json, title)
}

export async function readTraceOrHar(file: Blob, title?: string): Promise<Trace> {
  const { header, records } = await readTraceData(file, title)
  return new Trace(header, records)
}
