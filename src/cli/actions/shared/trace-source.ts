// Reads the TRACE argument of a command: a file, or the id of a trace in the history.
import { existsSync } from 'node:fs'
import { basename } from 'node:path'
import type { LocalizedText } from '../../../core/common/localized-text'
import type { ProgressListener } from '../../../core/common/progress'
import type { TraceData } from '../../../core/trace/format/record'
import { prefixWithPath, readTraceFile } from '../../../host/traces/read-trace-file'
import { createInputError } from './input-error'
import type { HostProvider } from './with-host'

interface TraceSource extends TraceData {
  path: string
  /** Set if the file is truncated or has no records. */
  notice?: LocalizedText
}

/** `step` names the work in progress, and `fraction` is its completed part, from 0 to 1. */
export type StepListener = (step: string, fraction: number) => void

const ID_PREFIX = /^[0-9a-f]{1,32}$/i
const MAX_LISTED_IDS = 5

/** The command prints the host's notices on stderr. */
async function readFileWithNotice(
  getHost: HostProvider,
  path: string,
  onProgress: ProgressListener,
): Promise<TraceSource> {
  const { notice, ...trace } = await readTraceFile(path, onProgress)
  if (notice) {
    const { state } = await getHost()
    state.addNotice(prefixWithPath(path, notice))
  }
  return { ...trace, path, notice }
}

/** `source` is the path of a trace or HAR file or, if no such file exists, a history id or a unique prefix of one. */
export async function readTraceSource(
  getHost: HostProvider,
  source: string,
  onStep?: StepListener,
): Promise<TraceSource> {
  const onProgress: ProgressListener = (fraction) => onStep?.(`Reading ${basename(source)}`, fraction)
  if (!ID_PREFIX.test(source) || existsSync(source)) return readFileWithNotice(getHost, source, onProgress)
  const { traces } = await getHost()
  const ids = traces.listIds().filter((id) => id.startsWith(source.toLowerCase()))
  const [id] = ids
  if (!id) throw createInputError(`${source} is neither a file nor the id of a stored trace. See baton history.`)
  if (ids.length > 1) {
    const listedIds = ids.slice(0, MAX_LISTED_IDS).join(', ')
    throw createInputError(
      `${ids.length} trace ids start with ${source}, including ${listedIds}. Give a longer prefix.`,
    )
  }
  const path = traces.getPath(id)
  // The store's header has the title from the latest rename.
  return { ...(await readTraceFile(path, onProgress)), header: traces.getHeader(id), path }
}
