// Detects saves by polling. Unlike a file system watch, that also covers a file that an editor replaces by renaming,
// one that does not exist yet, and a network drive.
import { promises as fs } from 'node:fs'
import { setTimeout } from 'node:timers/promises'
import type { FileVersion } from './worker-messages'

const POLL_INTERVAL_MS = 100

/** The versions that the latest load read, by path. A missing file has none. */
export type SourceVersions = Map<string, FileVersion | undefined>

const formatVersions = (versions: (FileVersion | undefined)[]): string =>
  versions.map((version) => version && [version.ino, version.size, version.mtimeMs, version.ctimeMs].join(':')).join()

const readFileVersion = (path: string): Promise<FileVersion | undefined> => fs.stat(path).catch(() => undefined)

/**
 * Calls `onChange` when the files differ from `getVersions()` and were the same in two polls, so that a save of
 * several steps counts once. `onChange` must replace those versions.
 */
export async function watchSources(
  getVersions: () => SourceVersions,
  onChange: () => void,
  signal: AbortSignal,
): Promise<void> {
  let previousVersions: string | undefined
  while (!signal.aborted) {
    await setTimeout(POLL_INTERVAL_MS, undefined, { ref: false })
    const sources = getVersions()
    const loadedVersions = formatVersions([...sources.values()])
    const currentVersions = formatVersions(await Promise.all(Array.from(sources.keys(), readFileVersion)))
    const isSaved = currentVersions !== loadedVersions && currentVersions === previousVersions
    if (isSaved && sources === getVersions() && !signal.aborted) onChange()
    previousVersions = currentVersions
  }
}
