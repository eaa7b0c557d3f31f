import { getProblemText, type Problem } from '../../common/problem'
import { createLineProblem } from './line-problem'
import type { FieldPath, YamlDocument } from './yaml-document'

/** The location of one field of a test file. */
export interface FieldContext {
  line: number
  /** Returns the context of a descendant. */
  at(...path: FieldPath): FieldContext
  createProblem(en: string, zh: string): Problem
  /** Adds the field's location to the error that `parseValue` throws. */
  parse<Value>(parseValue: () => Value): Value
}

export function createFieldContext(document: YamlDocument, fileName: string, path: FieldPath): FieldContext {
  const line = document.getLine(path)
  return {
    line,
    at: (...relativePath) => createFieldContext(document, fileName, [...path, ...relativePath]),
    createProblem: (en, zh) => createLineProblem(fileName, line, { en, zh }),
    parse(parseValue) {
      try {
        return parseValue()
      } catch (error) {
        throw createLineProblem(fileName, line, getProblemText(error))
      }
    },
  }
}
