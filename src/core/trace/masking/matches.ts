/**
 * Returns every match of the global `pattern`, which must not match an empty string. `matchAll` copies the pattern on
 * each call, which takes several times longer than the search of a short field.
 */
export function findMatches(text: string, pattern: RegExp): RegExpExecArray[] {
  const matches: RegExpExecArray[] = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) matches.push(match)
  return matches
}
