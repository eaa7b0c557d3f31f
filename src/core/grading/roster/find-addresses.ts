// Finds the agent addresses in one line of a pasted list.

export interface AddressMatch {
  /** With ASCII punctuation, and without the punctuation that follows it. */
  text: string
  /** The offsets in the line. */
  start: number
  end: number
}

const FULL_WIDTH_OFFSET = 0xfee0

/** A path may contain Chinese characters. It ends at a delimiter of a list or of a spreadsheet. */
const PATH = String.raw`(?:[/?#][^\s,;|"<>()\[\]、“”‘’「」【】《》]*)?`
const PORT = String.raw`:\d+(?!\.?\d)`
/** It includes a mistyped port, so that the address is reported as invalid and is not shortened to another. */
const AUTHORITY = String.raw`(?:[\w.:%~!$&*+=-]+@)?(?:\[[\da-f:.]+\]|[\w.-]*)(?::\d\w*)?`
const LABEL = String.raw`[a-z\d][a-z\d-]*`
const IP_ADDRESS = String.raw`\d{1,3}(?:\.\d{1,3}){3}(?!\.?\d)|\[[\da-f]*:[\da-f:.]+\]`
/** Without a scheme or a port, only these endings distinguish a domain from a user name such as `wei.li`. */
const DOMAIN_ENDING = String.raw`com|net|org|edu|cn|io|dev|app|ai|run|xyz|top|site|cloud|local|${LABEL}\.[a-z]{2}`
/** Excludes the parts of an email address. */
const HOST_START = String.raw`(?<![\w@.-])`
const HOST_END = String.raw`(?![\w@-]|\.\w)`

/** Most reliable first. Only the first pattern that matches a line is used. */
const ADDRESS_PATTERNS = [
  String.raw`(?:https?[:/]{2,3}|(?<![a-z])(?![a-z]*https?:)[a-z]+://)${AUTHORITY}${PATH}`,
  String.raw`${HOST_START}(?:(?:${IP_ADDRESS}|localhost)(?:${PORT})?|(?:${LABEL}\.)+[a-z]+${PORT})${HOST_END}${PATH}`,
  String.raw`${HOST_START}(?:${LABEL}\.)+(?:${DOMAIN_ENDING})${HOST_END}${PATH}`,
  String.raw`${HOST_START}[a-z][a-z\d-]*:\d{4,5}${HOST_END}${PATH}`,
].map((source) => new RegExp(source, 'gi'))

/** Unlike NFKC normalization, this keeps every offset. A Chinese input method types `。` for the dot. */
function toHalfWidth(line: string): string {
  return line
    .replace(/[！-～]/g, (character) => String.fromCharCode(character.charCodeAt(0) - FULL_WIDTH_OFFSET))
    .replace(/(?<=\w)。(?=\w)/g, '.')
    .replaceAll('。', ';')
}

function toAddressMatch({ 0: matchedText, index }: RegExpExecArray): AddressMatch {
  const text = matchedText.replace(/[.:!?'`]{1,3}$/, '')
  return { text: text.replace(/^(https?)[:/]{2,3}/i, '$1://'), start: index, end: index + text.length }
}

export function findAddresses(line: string): AddressMatch[] {
  const halfWidthLine = toHalfWidth(line)
  for (const pattern of ADDRESS_PATTERNS) {
    const matches = Array.from(halfWidthLine.matchAll(pattern), toAddressMatch)
    if (matches.length > 0) return matches
  }
  return []
}
