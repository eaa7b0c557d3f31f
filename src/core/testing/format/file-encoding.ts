// What the host and the window need to read a test file, without the YAML parser.

export const MAX_TEST_FILE_BYTES = 32 * 2 ** 20
export const TEST_FILE_SUFFIX = /\.test\.(?:ya?ml|json)$/i
