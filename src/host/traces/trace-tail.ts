// Reads the records that another process appends to a trace file.
import { statSync } from 'node:fs'
import { parseRecordLine } from '../../core/trace/files/record-line'
import type { TraceRecord } from '../../core/trace/format/record'
import { NEWLINE, readBytes } from './trace-file'

export class TraceTail {
  readonly #path: string
  #offset = 0

  constructor(path: string) {
    this.#path = path
  }

  /** Skips the present content of the file. */
  seekToEnd(): void {
    this.#offset = this.#getSize()
  }

  /** Returns the records of the lines that were completed since the previous call. A deleted file has none. */
  readRecords(): TraceRecord[] {
    const bytes = this.#readNewBytes()
    const records: TraceRecord[] = []
    let start = 0
    for (let end = bytes.indexOf(NEWLINE); end >= 0; end = bytes.indexOf(NEWLINE, start)) {
      const record = parseRecordLine(bytes.toString('utf8', start, end))
      if (record) records.push(record)
      start = end + 1
    }
    this.#offset += start
    return records
  }

  #getSize(): number {
    return statSync(this.#path, { throwIfNoEntry: false })?.size ?? 0
  }

  #readNewBytes(): Buffer {
    try {
      return readBytes(this.#path, this.#offset, Math.max(0, this.#getSize() - this.#offset))
    } catch {
      return Buffer.alloc(0)
    }
  }
}
