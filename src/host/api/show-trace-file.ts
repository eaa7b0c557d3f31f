import { getProblemText } from '../../core/common/problem'
import { createTraceHeader } from '../../core/trace/format/record'
import type { Host } from '../host'
import { prefixWithPath, readTraceFile } from '../traces/read-trace-file'

const RECORDS_PER_WRITE = 10_000

/** Imports a trace or HAR file and requests that the window open it. An error is reported as a notice. */
export async function showTraceFile({ traces, state }: Host, path: string): Promise<void> {
  try {
    const { header, records, notice } = await readTraceFile(path)
    const log = traces.create({ ...createTraceHeader('import', header.title), t: header.t })
    for (let offset = 0; offset < records.length; offset += RECORDS_PER_WRITE)
      log.importRecords(records.slice(offset, offset + RECORDS_PER_WRITE), offset + RECORDS_PER_WRITE >= records.length)
    state.set({ requestedTrace: log.header.id })
    if (notice) state.addNotice(prefixWithPath(path, notice))
  } catch (error) {
    const text = getProblemText(error)
    // A read error already names the path. A parse error does not.
    state.addNotice(text.en.includes(path) ? text : prefixWithPath(path, text))
  }
}
