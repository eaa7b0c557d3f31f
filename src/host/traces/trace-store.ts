// The traces directory. Files are read on demand, so their number does not affect start-up time.
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { limits } from '../../core/common/limits'
import { Problem } from '../../core/common/problem'
import { TRACE_EXTENSION } from '../../core/trace/files/native'
import type { Mask } from '../../core/trace/masking/mask'
import { createTraceHeader, type TraceHeader, type TraceKind } from '../../core/trace/format/record'
import { parseWithSchema } from '../../core/common/schema'
import type { HostStateStore } from '../system/state-store'
import { createReadError, createWriteError, isNotFoundError, listDirectory, removeFile } from '../system/files'
import { createJsonFormat, openFileStore, type FileStore } from '../storage/file-store'
import { repairLastLine, readTraceHeader, getPidFilePath, hasOtherWriter } from './trace-file'
import { TraceLog, type ExchangeObserver, type TraceLogOptions } from './trace-log'

const TRACE_ID = /^[0-9a-f]{32}$/
const TRACE_FILE_NAME = new RegExp(`^([0-9a-f]{32})\\.${TRACE_EXTENSION}$`)
const MAX_TITLE_LENGTH = 500
const titleSchema = z.object({ title: z.string().trim().min(1).max(MAX_TITLE_LENGTH) })

export interface RollingLogOptions {
  /** A log that has grown beyond this size is replaced. */
  maxBytes?: number
  onCreate?(log: TraceLog): void
}

export interface TraceStore {
  directory: string
  getPath(id: string): string
  listIds(): string[]
  /** True for a stored trace and for a scratch trace. */
  has(id: string): boolean
  /** The header's title reflects the latest `rename`. */
  getHeader(id: string): TraceHeader
  create(header: TraceHeader, scratch?: boolean): TraceLog
  find(id: string): TraceLog
  /** Returns the log only if this process has written to it, so that it may append more. */
  findWritable(id: string): TraceLog | undefined
  /** Returns a getter for the current log, which is replaced when it is deleted or grows too large. */
  createRollingLog(kind: TraceKind, title: string, options?: RollingLogOptions): () => TraceLog
  /** `observer` receives the first and the last record of each later exchange, in every log. */
  observeExchanges(observer: ExchangeObserver): void
  /** Writes a scratch trace to its file, which makes it a stored trace. */
  storeScratch(id: string): void
  /** Drops the reference to a scratch or deleted trace. */
  releaseTransient(id: string): void
  rename(id: string, title: string): void
  remove(id: string): void
  /** Writes the pending records of every trace. */
  flush(): void
  close(): void
}

export const getTraceFileName = (id: string): string => `${id}.${TRACE_EXTENSION}`

/** Returns the trace id, or undefined for another file's name. */
export const parseTraceFileName = (name: string): string | undefined => TRACE_FILE_NAME.exec(name)?.[1]

/** A trace file is append-only, so a new title is stored in a separate file. */
export const getTitlePath = (tracePath: string): string => `${tracePath}.json`

export const createTraceNotFoundError = (): Problem =>
  new Problem({ en: 'This trace is no longer stored.', zh: '这条追踪记录已不存在。' }, 'invalid')

export function openTraceStore(dataDir: string, state: HostStateStore, mask: Mask): TraceStore {
  const directory = join(dataDir, 'traces')
  const storedLogs = new Map<string, TraceLog>()
  const transientLogs = new Map<string, TraceLog>()
  const exchangeObservers: ExchangeObserver[] = []
  const notifyChanged = (): void => state.set({ tracesChanged: state.current.tracesChanged + 1 })
  const logOptions: TraceLogOptions = {
    mask,
    observeExchange: (record, log) => exchangeObservers.forEach((observer) => observer(record, log)),
    onCreate: notifyChanged,
    onWriteError(error) {
      const { en, zh } = createWriteError(directory, error).text
      state.addNotice({
        en: `${en} Runs continue, but what cannot be stored is lost when Baton closes.`,
        zh: `${zh}运行不受影响，但未能保存的记录会在 Baton 关闭后丢失。`,
      })
    },
  }

  function getPath(id: string): string {
    if (!TRACE_ID.test(id)) throw createTraceNotFoundError()
    return join(directory, getTraceFileName(id))
  }

  const openTitleFile = (id: string): FileStore<z.output<typeof titleSchema>> =>
    openFileStore(getTitlePath(getPath(id)), createJsonFormat(1, titleSchema), state.addNotice)

  function getHeader(id: string): TraceHeader {
    try {
      const path = getPath(id)
      // Most traces have no title file, and the error for a missing file costs more than the header.
      const titleFields = existsSync(getTitlePath(path)) ? openTitleFile(id).read() : undefined
      return { ...readTraceHeader(path), id, ...titleFields }
    } catch (error) {
      if (error instanceof Problem) throw error
      throw isNotFoundError(error) ? createTraceNotFoundError() : createReadError(getPath(id), error)
    }
  }

  function create(header: TraceHeader, scratch = false): TraceLog {
    const title = mask.maskTitle(header.title).slice(0, MAX_TITLE_LENGTH)
    const path = getPath(header.id)
    const log = new TraceLog(logOptions, { ...header, title }, scratch ? undefined : path)
    const logs = scratch ? transientLogs : storedLogs
    logs.set(header.id, log)
    return log
  }

  function loadLog(id: string): TraceLog {
    const path = getPath(id)
    const log = new TraceLog(logOptions, getHeader(id), path)
    try {
      if (!hasOtherWriter(path)) repairLastLine(path)
    } catch (error) {
      logOptions.onWriteError(error)
    }
    log.refreshSize()
    storedLogs.set(id, log)
    return log
  }

  const find = (id: string): TraceLog => storedLogs.get(id) ?? transientLogs.get(id) ?? loadLog(id)

  function remove(id: string): void {
    const path = getPath(id)
    const log = storedLogs.get(id)
    for (const file of [path, getTitlePath(path), getPidFilePath(path)]) removeFile(file)
    log?.detach()
    // Exchanges in progress still append to the log.
    if (log && storedLogs.delete(id)) transientLogs.set(id, log)
    state.set({ removedTraces: [...state.current.removedTraces, id] })
    notifyChanged()
  }

  return {
    directory,
    getPath,
    listIds: () => listDirectory(directory).flatMap((name) => parseTraceFileName(name) ?? []),
    has(id) {
      if (state.current.removedTraces.includes(id)) return false
      return storedLogs.has(id) || transientLogs.has(id) || (TRACE_ID.test(id) && existsSync(getPath(id)))
    },
    getHeader,
    create,
    find,
    findWritable(id) {
      const log = storedLogs.get(id)
      return log && (log.isWriter || log.openRequests.size > 0) && !log.isFileDeleted ? log : undefined
    },
    createRollingLog(kind, title, { maxBytes = limits.traceBytes / 4, onCreate } = {}) {
      let log: TraceLog | undefined
      return () => {
        if (log?.isFileDeleted) remove(log.header.id)
        if (log && log.unsavedBytes > limits.messageBytes) storedLogs.delete(log.header.id)
        if (log && storedLogs.has(log.header.id) && log.size <= maxBytes) return log
        log = create(createTraceHeader(kind, title))
        onCreate?.(log)
        return log
      }
    },
    observeExchanges: (observer) => void exchangeObservers.push(observer),
    storeScratch(id) {
      const log = find(id)
      transientLogs.delete(id)
      storedLogs.set(id, log)
      log.attach(getPath(id))
    },
    releaseTransient: (id) => void transientLogs.delete(id),
    rename(id, title) {
      const log = find(id)
      const titleFields = parseWithSchema(titleSchema, { title: mask.maskTitle(title) })
      openTitleFile(id).update(() => titleFields)
      log.header = { ...log.header, ...titleFields }
      notifyChanged()
    },
    remove,
    flush() {
      for (const log of storedLogs.values()) log.flush()
    },
    close() {
      for (const log of [...storedLogs.values(), ...transientLogs.values()]) log.close()
    },
  }
}
