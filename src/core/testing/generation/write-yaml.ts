import { Document, type ScalarTag } from 'yaml'
import { escapeJsonControlCharacters } from '../../common/control-characters'

const rawNumberTag: ScalarTag = {
  tag: 'tag:yaml.org,2002:float',
  default: true,
  identify: (value) => JSON.isRawJSON(value),
  resolve: (text) => text,
  stringify: ({ value }) => JSON.stringify(value),
}

/** The characters that YAML forbids, or that an editor changes or hides, unless they are escaped. */
const INVISIBLE_CHARACTER = /[^\P{Cc}\n]|[\p{Cs}\u2028\u2029\uFEFF\uFFFE\uFFFF]/u

const escapedStringTag: ScalarTag = {
  tag: 'tag:yaml.org,2002:str',
  default: true,
  identify: (value) =>
    typeof value === 'string' &&
    (INVISIBLE_CHARACTER.test(value) || /^\s|[^\S\n]\n|^(?:true|false|null)$/i.test(value)),
  resolve: (text) => text,
  stringify: ({ value }) =>
    escapeJsonControlCharacters(JSON.stringify(value)).replaceAll(
      /[\u2028\u2029\uFEFF\uFFFE\uFFFF]/g,
      (character) => `\\u${character.charCodeAt(0).toString(16)}`,
    ),
}

/** Undefined fields are omitted. A number keeps its digits, and a string that looks like another type is quoted. */
export const createYamlDocument = (value: unknown): Document =>
  new Document(value, {
    customTags: (tags) => [rawNumberTag, escapedStringTag, ...tags],
    aliasDuplicateObjects: false,
  })

export const stringifyYaml = (document: Document): string => document.toString({ lineWidth: 0 })
