import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createTempDirectory } from './cli'

/** A PNG of one pixel. */
export const pngBytes = Buffer.from(
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8BQDwAEhQGAhKmMIQAAAABJRU5ErkJggg==',
  'base64',
)

export const serializePlan = (steps, fields = {}) => JSON.stringify({ version: 1, ...fields, steps })

/** Writes `files`, by path, to a new directory and returns it. A value of `{ linkTarget }` is a symbolic link. */
export function writeLessonRoot(files) {
  const root = createTempDirectory()
  for (const [name, content] of Object.entries(files)) {
    const path = join(root, name)
    mkdirSync(dirname(path), { recursive: true })
    if (content.linkTarget) symlinkSync(content.linkTarget, path)
    else writeFileSync(path, content)
  }
  return root
}
