// What a table, a directory of notes or an MCP server offers, for the form.
import { isUtf8 } from 'node:buffer'
import { readFile } from 'node:fs/promises'
import { basename } from 'node:path'
import type { ToolServer } from '../../core/host-api/custom-agent'
import type { NotesPreview, TablePreview } from '../../core/host-api/custom-agent-calls'
import type { HeaderList } from '../../core/protocol/http'
import { listNoteFiles } from '../shared/search/note-files'
import { truncateText } from '../shared/text/plain-text'
import type { CallContext } from '../shared/mcp/connection'
import { resolveSecrets } from '../shared/mcp/server-secrets'
import { loadTable } from '../shared/system/data-file'
import { resolveUserPath } from '../shared/system/user-path'
import { assertReadableDirectory, describeSkippedFiles } from './tools/notes-lookup'

const PREVIEW_ITEM_COUNT = 3

export async function previewTable(path: string): Promise<TablePreview> {
  const { columns, rows } = await loadTable(resolveUserPath(path))
  const firstRows = rows.slice(0, PREVIEW_ITEM_COUNT).map(({ cells }) => cells.map((cell) => truncateText(cell, 80)))
  return { columns, rowCount: rows.length, firstRows }
}

export async function previewNotes(path: string): Promise<NotesPreview> {
  const directory = resolveUserPath(path)
  const unreadablePaths: string[] = []
  const files = await listNoteFiles([directory], unreadablePaths)
  assertReadableDirectory(directory, unreadablePaths)
  const noteNames: string[] = []
  for (const file of files) {
    const isReadable = await readFile(file.path).then(isUtf8, () => false)
    if (isReadable) noteNames.push(basename(file.path))
    else unreadablePaths.push(file.path)
  }
  const warning = describeSkippedFiles(unreadablePaths.map((unreadablePath) => basename(unreadablePath)))
  return { noteCount: noteNames.length, firstNames: noteNames.slice(0, PREVIEW_ITEM_COUNT), warning }
}

export async function previewServer(
  server: ToolServer,
  secretEntries: HeaderList,
  context: CallContext,
): Promise<{ name: string; description: string }[]> {
  const { connectToServer } = await import('../shared/mcp/connection')
  const connection = await connectToServer(server, resolveSecrets(server, secretEntries), context)
  try {
    const tools = await connection.listTools(context)
    return tools.map(({ name, description }) => ({ name, description: truncateText(description, 300) }))
  } finally {
    await connection.close()
  }
}
