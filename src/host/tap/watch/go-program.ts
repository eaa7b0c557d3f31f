// Detects a Go executable, because Go never sends a call to loopback through a proxy.
import { createReadStream } from 'node:fs'
import { basename, delimiter, resolve } from 'node:path'
import { buffer } from 'node:stream/consumers'

/** Go's linker writes the build id within this prefix of the file. */
const PREFIX_BYTES = 32 * 1024
/** The header of the build id's note in an ELF file, and the build id's label in other formats. */
const BUILD_ID_MARKERS = ['\x04\0\0\0Go\0\0', '\xff Go build ID: "']

/** True for the `go` tool too. `searchPath` is the value of PATH. */
export async function isGoProgram(command: string, searchPath = ''): Promise<boolean> {
  const directories = basename(command) === command ? searchPath.split(delimiter) : ['']
  const paths = directories.flatMap((directory) => [command, `${command}.exe`].map((name) => resolve(directory, name)))
  for (const path of paths) {
    const prefix = await buffer(createReadStream(path, { end: PREFIX_BYTES })).catch(() => undefined)
    if (prefix) return BUILD_ID_MARKERS.some((marker) => prefix.includes(marker, 0, 'latin1'))
  }
  return false
}
