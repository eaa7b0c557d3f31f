// The entry point of `baton`. It imports none of the program, because the code cache covers only what `loadFile` loads.
import { join } from 'node:path'
import { createBundleLoader } from './bundle-loader'

const commandName = /^[a-z-]*/.exec(process.argv[2] ?? '')?.[0] ?? ''
const loadFile = createBundleLoader(commandName)
loadFile(join(import.meta.dirname, 'run-program.js'))
