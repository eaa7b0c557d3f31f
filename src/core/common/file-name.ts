// Turns a name that an agent or a user chose into the name of a new file in one directory, on every operating system.

const DEFAULT_STEM = 'file'
/** Leaves room for an extension and a number within the usual limit of 255 bytes. */
const MAX_STEM_BYTES = 180
const MAX_EXTENSION_LENGTH = 16

/** Control and format characters, such as a right-to-left override, and the characters that Windows forbids. */
const FORBIDDEN_CHARACTERS = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}<>:"|?*]/gu
/** A leading dot would create a file such as `.bashrc`, and a leading hyphen is read as an option. */
const LEADING_CHARACTERS = /^[\s.-]+/
/** Windows removes them. */
const TRAILING_CHARACTERS = /(?<![\s.])[\s.]+$/
/** Windows opens a device for these names, with any extension. */
const DEVICE_NAME = /^(?:con|prn|aux|nul|conin\$|conout\$|com[\d¹²³]|lpt[\d¹²³]) *(?:\.|$)/i

export interface FileName {
  stem: string
  /** Empty, or starts with a dot. */
  extension: string
}

function truncateToBytes(text: string, maxBytes: number): string {
  const { read } = new TextEncoder().encodeInto(text, new Uint8Array(maxBytes))
  return text.slice(0, read)
}

const trimName = (name: string): string => name.replace(LEADING_CHARACTERS, '').replace(TRAILING_CHARACTERS, '')

/** Keeps only the last component of `requestedName`. `defaultExtension` is for a name that has to be generated. */
export function sanitizeFileName(requestedName: string, defaultExtension = ''): FileName {
  const lastComponent = requestedName.split(/[/\\]/).at(-1) ?? ''
  const name = trimName(lastComponent.replace(FORBIDDEN_CHARACTERS, '_'))
  if (!name) return { stem: DEFAULT_STEM, extension: defaultExtension }
  const suffix = /\.[^.]*$/.exec(name)?.[0] ?? ''
  const extension = suffix.length <= MAX_EXTENSION_LENGTH ? suffix : ''
  const stem = trimName(truncateToBytes(name.slice(0, name.length - extension.length), MAX_STEM_BYTES))
  return { stem: DEVICE_NAME.test(stem) ? `_${stem}` : stem, extension }
}

/** The first file has no number, and later ones are `report-2.pdf`, `report-3.pdf`. */
export const formatFileName = ({ stem, extension }: FileName, ordinal: number): string =>
  ordinal === 1 ? stem + extension : `${stem}-${ordinal}${extension}`
