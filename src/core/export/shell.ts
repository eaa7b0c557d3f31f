// Writes a request's values as arguments of a POSIX shell command.
import { getBodyBytes, type RecordedBody } from '../trace/format/body'
import { PLACEHOLDER } from '../trace/masking/placeholder'

/** Linux limits one argument of a program to 128 KiB. A UTF-16 code unit is at most 3 bytes in UTF-8. */
const MAX_BODY_ARGUMENT_LENGTH = 32_000

/** Quotes `text` as one POSIX shell argument. A masked secret becomes a shell variable named after its placeholder. */
export function quoteShellArgument(text: string): string {
  const escapedText = text.replaceAll("'", `'\\''`)
  const textWithVariables = escapedText.replace(PLACEHOLDER, (name) => `'"$${name}"'`)
  // A variable at the end is followed by an empty pair of quotes, which is removed.
  return `'${textWithVariables}'`.replace(/(?<=")''$/, '')
}

/** Escapes a byte for `printf %b`. Printable ASCII stays readable, so that a placeholder still becomes a variable. */
function escapeByte(byte: number): string {
  const character = String.fromCharCode(byte)
  return /[ -~]/.test(character) && character !== '\\' ? character : `\\0${byte.toString(8).padStart(3, '0')}`
}

/** Returns a command that prints `body`, or undefined if an argument can hold it. */
export function formatBodyCommand(body: RecordedBody): string | undefined {
  const { text, base64 } = body
  if (base64 !== undefined || text.includes('\0'))
    return `printf %b ${quoteShellArgument(Array.from(getBodyBytes(body), escapeByte).join(''))}`
  // `printf` is built into the shell, so the limit on arguments does not apply to it.
  return text.length > MAX_BODY_ARGUMENT_LENGTH ? `printf %s ${quoteShellArgument(text)}` : undefined
}
