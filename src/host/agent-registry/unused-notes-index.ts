// The search index of an agent's notes has a copy of their text, so it must not outlive its last agent.
import { resolveUserPath } from '../../agents/shared/system/user-path'
import type { SavedAgent } from './saved-agent'

function getNotesDirectory(agent: SavedAgent | undefined): string | undefined {
  if (agent?.kind !== 'custom' || !agent.custom.notesDirectory) return undefined
  return resolveUserPath(agent.custom.notesDirectory)
}

/** `previous` is an agent before its edit or removal, and `agents` are all agents after it. */
export async function removeUnusedNotesIndex(
  previous: SavedAgent | undefined,
  agents: Iterable<SavedAgent>,
  notesIndexDir: string | undefined,
): Promise<void> {
  const directory = getNotesDirectory(previous)
  if (!directory || !notesIndexDir || Array.from(agents, getNotesDirectory).includes(directory)) return
  const { removeDirectoryIndex } = await import('../../agents/shared/search/library')
  await removeDirectoryIndex(directory, notesIndexDir)
}
