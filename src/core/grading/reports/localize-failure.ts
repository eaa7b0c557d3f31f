// The test runner formats `expected` and `actual` once, with the keywords of a test file. A student has not seen that
// file, so the feedback replaces each keyword with a phrase. A value from an agent or a test is JSON, so it never
// starts with a keyword.
import type { Language, LocalizedText } from '../../common/localized-text'

/** In each phrase, `$1` is the pattern's first group. */
const valuePhrases: [pattern: RegExp, phrase: LocalizedText][] = [
  [/^contains /, { en: 'contains ', zh: '包含 ' }],
  [/^notContains /, { en: 'does not contain ', zh: '不包含 ' }],
  [/^equals /, { en: 'equals ', zh: '等于 ' }],
  [/^matches /, { en: 'matches ', zh: '匹配 ' }],
  [/^(completed), (input-required) or (auth-required)$/, { en: '$&', zh: '$1、$2 或 $3' }],
  [/^maxSeverity none$/, { en: 'no finding', zh: '没有任何诊断' }],
  [/^maxSeverity info$/, { en: 'no warning or error', zh: '没有警告或错误' }],
  [/^maxSeverity warning$/, { en: 'no error', zh: '没有错误' }],
  [/^error ([\w-]+)$/, { en: 'the error $1', zh: '错误 $1' }],
  [/^warning ([\w-]+)$/, { en: 'the warning $1', zh: '警告 $1' }],
  [/^info ([\w-]+)$/, { en: 'the note $1', zh: '提示 $1' }],
  [/^(≤ )?([\d.]+) ms$/, { en: '$&', zh: '$1$2 毫秒' }],
]

/** The suffix that `truncateText` adds, which is inside the quotes of a string. */
const TRUNCATION_SUFFIX = /… \((\d+) more characters\)("?)$/

export const localizeTruncation = (text: string, language: Language): string =>
  language === 'zh' ? text.replace(TRUNCATION_SUFFIX, '…（还有 $1 个字符）$2') : text

export function localizeValue(value: string, language: Language): string {
  const [pattern, phrase] = valuePhrases.find(([candidate]) => candidate.test(value)) ?? []
  return localizeTruncation(pattern && phrase ? value.replace(pattern, phrase[language]) : value, language)
}
