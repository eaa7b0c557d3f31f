import { homedir } from 'node:os'
import { resolve } from 'node:path'

/** Resolves a path that was typed in the window against the home directory. Windows copies a path with quotes. */
export function resolveUserPath(path: string): string {
  const unquotedPath = path.trim().replace(/^"(.*)"$/, '$1')
  return resolve(homedir(), unquotedPath.replace(/^~(?:[/\\]|$)/, ''))
}
