import { randomInt } from 'node:crypto'

/** People type these codes, so the alphabet has one letter case, and none of 0, 1, i, l and o. */
const ALPHABET = 'abcdefghjkmnpqrstuvwxyz23456789'
const GROUP_LENGTH = 4

const generateGroup = (): string =>
  Array.from({ length: GROUP_LENGTH }, () => ALPHABET[randomInt(ALPHABET.length)]).join('')

const generateCode = (groupCount: number): string => Array.from({ length: groupCount }, generateGroup).join('-')

/** 39 bits. It only opens the list of names. */
export const generateJoinCode = (): string => generateCode(2)

/** 79 bits. */
export const generateToken = (): string => generateCode(4)

/** The lookahead also finds a token that overlaps an earlier match, as in `name-TOKEN`. */
const TOKEN_PATTERN = new RegExp(`(?=((?:[${ALPHABET}]{${GROUP_LENGTH}}-){3}[${ALPHABET}]{${GROUP_LENGTH}}))`, 'g')

/** Returns each substring of `text` that has the form of a token. */
export const findTokenCandidates = (text: string): string[] =>
  Array.from(text.toLowerCase().matchAll(TOKEN_PATTERN), ([, candidate]) => candidate!)

export const generateConfirmationCode = (): string => String(randomInt(1000, 10_000))

/** Accepts a typed token in any letter case, with spaces or without its hyphens. */
export function normalizeToken(text: string): string {
  const characters = text.toLowerCase().replace(/[^a-z\d]/g, '')
  return characters.match(new RegExp(`.{1,${GROUP_LENGTH}}`, 'g'))?.join('-') ?? ''
}
