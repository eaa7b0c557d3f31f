import type * as zlib from 'node:zlib'

/** Most commands compress nothing, so `node:zlib` is loaded on first use. Unlike `import()`, this is synchronous. */
export const loadZlib = (): typeof zlib => process.getBuiltinModule('node:zlib')
