// Finds the ids that the data directory's files mention. Baton 0.1.0 kept no list of the ids that it had deleted.
import { createReadStream, statSync } from 'node:fs'
import { join } from 'node:path'
import { TRACE_EXTENSION } from '../../core/trace/files/native'
import { listDirectory, readTextFile } from '../system/files'

/** The patterns match only what `generateId` can return, since no other id can be generated again. */
const FLOW_NODE_AGENT = /"agent":\s*"([a-z0-9-]+)"/g
const DELEGATE_LIST = /"delegates":\s*\[([^\]]*)\]/g
const CREDENTIAL_AGENT = /"agent ([a-z0-9-]+)":/g
const FLOW_REFERENCE = /"(?:flowId|canvas\.flow)":\s*"([a-z0-9-]+)"/g
const REQUEST_PARTY = /"(?:from|to)":"([a-z0-9-]+)"/g

const findMatches = (texts: string[], pattern: RegExp): string[] =>
  texts.flatMap((text) => Array.from(text.matchAll(pattern), ([, match]) => match as string))

/** The files are searched as text, so that damaged ones count too. An unreadable file is skipped. */
function readFiles(directory: string, namePattern = /\.json/): string[] {
  return listDirectory(directory).flatMap((name) => {
    try {
      return namePattern.test(name) ? readTextFile(join(directory, name)) : []
    } catch {
      return []
    }
  })
}

/** Also returns the ids of damaged copies and temporary files. Ids are in lower case, as some file systems ignore case. */
export const listFileIds = (directory: string): string[] =>
  listDirectory(directory).flatMap((name) => /^(.+?)\.(?:json|sqlite)/.exec(name.toLowerCase())?.[1] ?? [])

export function findMentionedIds(dataDir: string): { agentIds: string[]; flowIds: string[] } {
  const agentFiles = readFiles(join(dataDir, 'agents'))
  const taskOwnerIds = listFileIds(join(dataDir, 'tasks'))
  return {
    agentIds: [
      ...taskOwnerIds,
      ...findMatches(readFiles(join(dataDir, 'flows')), FLOW_NODE_AGENT),
      ...findMatches(findMatches(agentFiles, DELEGATE_LIST), /"([a-z0-9-]+)"/g),
      ...findMatches(readFiles(dataDir, /^keys\./), CREDENTIAL_AGENT),
    ],
    // The agent that serves a flow is named after that flow.
    flowIds: [...taskOwnerIds, ...findMatches([...agentFiles, ...readFiles(dataDir, /^settings\./)], FLOW_REFERENCE)],
  }
}

/** Returns the parties of the requests in the traces that were written or copied after the timestamp `since`. */
export async function findTracedAgentIds(dataDir: string, since: number): Promise<string[]> {
  const { createInterface } = await import('node:readline')
  const directory = join(dataDir, 'traces')
  const agentIds = new Set<string>()
  for (const name of listDirectory(directory))
    try {
      const path = join(directory, name)
      if (!name.endsWith(`.${TRACE_EXTENSION}`) || statSync(path).ctimeMs < since) continue
      // Decoding UTF-8 is slower, and an id is ASCII.
      for await (const line of createInterface(createReadStream(path, 'latin1')))
        if (line.includes('"type":"request"')) for (const id of findMatches([line], REQUEST_PARTY)) agentIds.add(id)
    } catch {
      // A trace that was deleted or is unreadable cannot be continued either.
    }
  return [...agentIds]
}
