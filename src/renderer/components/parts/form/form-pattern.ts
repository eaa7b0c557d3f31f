// An agent's `pattern` runs on RE2, which matches in linear time. A JavaScript `RegExp` could block the window.
import { RE2JS } from 're2js'

const MAX_PATTERN_LENGTH = 500

export const compileFormPattern = (pattern: string): RE2JS => RE2JS.compile(RE2JS.translateRegExp(pattern))

/**
 * Returns the number of instructions that `pattern` compiles to. Returns undefined if it is invalid, too long, or has a
 * lookaround or a backreference, which RE2 lacks.
 */
export function getProgramSize(pattern: string): number | undefined {
  if (pattern.length > MAX_PATTERN_LENGTH) return undefined
  try {
    return compileFormPattern(pattern).programSize()
  } catch {
    return undefined
  }
}
