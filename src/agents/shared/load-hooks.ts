import type { LocalizedText } from '../../core/common/localized-text'

/** What the host calls on a definition whose code is loaded at run time. */
export interface LoadHooks {
  /** Called before the server reads the definition. */
  prepare(): Promise<void>
  /** Frees what `prepare` has loaded, also if the server never started. */
  unload(): Promise<void>
  /** The latest load error or crash. The agent keeps listening. */
  getProblem(): LocalizedText | undefined
}
