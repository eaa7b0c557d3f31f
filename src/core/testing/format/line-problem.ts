import type { LocalizedText } from '../../common/localized-text'
import { createInvalidProblem, type Problem } from '../../common/problem'

/** The prefix has the form that editors and terminals turn into a link. */
export const createLineProblem = (fileName: string, line: number, { en, zh }: LocalizedText): Problem =>
  createInvalidProblem(`${fileName}:${line}: ${en}`, `${fileName}:${line}: ${zh}`)
