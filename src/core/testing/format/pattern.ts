import { RE2JS } from 're2js'
import { createInvalidProblem, getProblemText } from '../../common/problem'

/** RE2 matches in linear time. A JavaScript `RegExp` can backtrack for years, and cannot be interrupted. */
export function compilePattern(pattern: string): RE2JS {
  try {
    return RE2JS.compile(pattern)
  } catch (error) {
    const { en, zh } = getProblemText(error)
    throw createInvalidProblem(
      `"matches" is not a valid RE2 pattern (${en}). RE2 has no lookahead and no backreferences.`,
      `"matches" 不是有效的 RE2 正则表达式（${zh}）。RE2 不支持先行断言和反向引用。`,
    )
  }
}
