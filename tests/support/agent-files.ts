import { mkdirSync, renameSync, writeFileSync } from 'node:fs'
import { dirname, join, resolve } from 'node:path'
import { createFileAgent } from '../../src/agents/file-agent/file-agent'
import { createTempDirectory } from './cli'
import { hostAgent } from './hosted-agent'

/** The source of an agent file. `body` starts at line 5, if `header` is one line. */
export const createAgentSource = (body, header = '') => `${header}
export default {
  card: { name: 'Shout', description: 'Returns the message in upper case.' },
  async *answer({ text, message, memory, signal, getEarlierTasks }) {
    ${body}
  },
}
`

export const yieldText = (expression) =>
  `yield { kind: 'artifact', id: 'reply', parts: [{ kind: 'text', text: ${expression} }] }`

export const getReplyText = (task) => task.artifacts[0]?.parts.map((part) => part.text).join('')
export const getStatusText = (task) => task.status.message?.parts[0].text

/** Writes `files`, by relative path, to a temporary directory. `save` replaces one by renaming, as many editors do. */
export function createAgentDirectory(files) {
  const directory = createTempDirectory()
  function save(name, source) {
    const path = join(directory, name)
    mkdirSync(dirname(path), { recursive: true })
    writeFileSync(`${path}.tmp`, source)
    renameSync(`${path}.tmp`, path)
  }
  for (const [name, source] of Object.entries(files)) save(name, source)
  return { directory, save, path: join(directory, Object.keys(files)[0]) }
}

/** Serves the first of `files` with `watch`. `events` collects its load events. */
export async function hostAgentFile(files) {
  const { directory, save, path } = createAgentDirectory(files)
  const events = []
  const options = { path, watch: true, resourcesDir: resolve('resources'), onEvent: (event) => events.push(event) }
  const definition = createFileAgent('shout', options)
  await definition.load().catch(() => {})
  return Object.assign(await hostAgent(definition), { definition, directory, save, path, events })
}
