// The paths of Baton's installed files, in a checkout, an npm install or an asar archive.
import { existsSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { fileURLToPath } from 'node:url'

export { version } from '../../../package.json'

/** A `package.json` does not identify the root, because the bundle's directory has one too. */
function findPackageRoot(path: string): string {
  const directory = dirname(path)
  return directory === path || existsSync(join(directory, 'resources')) ? directory : findPackageRoot(directory)
}

const packageRoot = findPackageRoot(fileURLToPath(import.meta.url))

export const resourcesDir = join(packageRoot, 'resources')
export const rendererDir = join(packageRoot, 'out', 'renderer')
