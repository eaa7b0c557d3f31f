// The state that the host publishes to its windows, including notices.
import { createEmptyHostState, type HostState } from '../../core/host-api/contract'
import type { LocalizedText } from '../../core/common/localized-text'
import { isJsonEqual } from '../../core/common/three-way-merge'

const MAX_NOTICES = 20

export type NoticeHandler = (text: LocalizedText) => void

export interface HostStateStore {
  readonly current: Readonly<HostState>
  set(change: Partial<HostState>): void
  /** Like `set`, but omits each field whose value equals the current one. */
  setChanged(fields: Partial<HostState>): void
  /** Sets a field's initial value, which `getValue` computes when the field is first read. */
  setDeferred<Name extends keyof HostState>(name: Name, getValue: () => HostState[Name]): void
  subscribe(listener: (change: Partial<HostState>) => void): () => void
  /** Ignores a notice whose text has been added before. */
  addNotice: NoticeHandler
  dismissNotice(id: string): void
}

export function createHostStateStore(): HostStateStore {
  const current = createEmptyHostState()
  const listeners = new Set<(change: Partial<HostState>) => void>()
  const reportedMessages = new Set<string>()

  function set(change: Partial<HostState>): void {
    Object.assign(current, change)
    for (const listener of listeners) listener(change)
  }

  return {
    current,
    set,
    setChanged(fields) {
      const changedEntries = Object.entries(fields).filter(
        ([name, value]) => !isJsonEqual(value, current[name as keyof HostState]),
      )
      if (changedEntries.length > 0) set(Object.fromEntries(changedEntries))
    },
    setDeferred(name, getValue) {
      function storeValue<Value>(value: Value): Value {
        Object.defineProperty(current, name, { value, writable: true })
        return value
      }
      Object.defineProperty(current, name, { get: () => storeValue(getValue()), set: storeValue })
    },
    subscribe(listener) {
      listeners.add(listener)
      return () => void listeners.delete(listener)
    },
    addNotice(text) {
      if (reportedMessages.has(text.en)) return
      reportedMessages.add(text.en)
      set({ notices: [...current.notices, { id: String(reportedMessages.size), text }].slice(-MAX_NOTICES) })
    },
    dismissNotice: (id) => set({ notices: current.notices.filter((notice) => notice.id !== id) }),
  }
}
