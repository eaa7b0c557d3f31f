// Corrects typing errors in the words that decide a complaint, so that the vocabulary needs one spelling of each.

/** A word is listed only if none of its generated misspellings is another word that a customer would write. */
const KEY_WORDS = `
  earphones earbuds earbud headphones keyboard kettle battery screen button buttons bluetooth spacebar backspace display
  backlight microphone volume handle switch sensor brightness connection connect connecting disconnects disconnecting
  working works charging charge charger broken faulty defective stopped stopping responding respond unresponsive register
  registering flickering flickers flicker leaking leaks boiling buzzing static muffled distorted freezes freezing frozen
  cracked crackly losing randomly constantly properly anymore keeps sound quieter turning pairing sticking nothing
  dropped spilled accidentally knocked washing
`

/** Longer words are also recognized with one letter missing. */
const MIN_OMISSION_LENGTH = 7

function generateMisspellings(word: string): string[] {
  const misspellings: string[] = []
  for (let index = 1; index < word.length; index++) {
    const [prefix, letter, suffix] = [word.slice(0, index), word.charAt(index), word.slice(index + 1)]
    misspellings.push(prefix + letter + letter + suffix, prefix + suffix.charAt(0) + letter + suffix.slice(1))
    if (word.length >= MIN_OMISSION_LENGTH && (suffix !== '' || word.endsWith('ing')))
      misspellings.push(prefix + suffix)
  }
  return misspellings
}

const splitWords = (list: string): string[] => list.trim().split(/\s+/)

const corrections = new Map<string, string>([
  ...splitWords(KEY_WORDS).flatMap((word) => generateMisspellings(word).map((typo) => [typo, word] as const)),
  ...splitWords(KEY_WORDS).map((word) => [word, word] as const),
])

/** `text` is in lower case. A letter that is repeated for emphasis, as in "waaay", is written once. */
export const correctSpelling = (text: string): string =>
  text.replace(/(?<=[a-z])([aeiouy])\1{2,}/g, '$1').replace(/[a-z]{4,}/g, (word) => corrections.get(word) ?? word)
