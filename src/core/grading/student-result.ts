// The result of grading one student's agent, as it is stored.
import * as z from 'zod'
import { localizedTextSchema } from '../common/localized-text-schema'
import { severities } from '../protocol/rules/finding'

/** `name` is empty if the list gives only the address. */
export const studentSchema = z.object({ name: z.string(), url: z.url() })

const verdictSchema = z.enum(['pass', 'fail', 'skip'])

const failureSchema = z.object({
  line: z.number(),
  turn: z.number(),
  /** The text that the turn sent, formatted like `expected` and `actual`. */
  input: z.string().optional(),
  message: localizedTextSchema,
  expected: z.string().optional(),
  actual: z.string().optional(),
  dataPath: z.string().optional(),
})

export const studentResultSchema = z.object({
  /** Milliseconds since the epoch. */
  finishTime: z.number(),
  /** If false, no card could be read, and every test was skipped. */
  isConnected: z.boolean(),
  checkTraceId: z.string(),
  checks: z.array(
    z.object({
      id: z.string(),
      title: localizedTextSchema,
      result: verdictSchema,
      detail: localizedTextSchema.optional(),
    }),
  ),
  tests: z.array(
    z.object({
      name: z.string(),
      result: verdictSchema,
      traceId: z.string().optional(),
      failures: z.array(failureSchema),
    }),
  ),
  /** Those of the check and of the tests, by descending severity. */
  findings: z.array(
    z.object({
      rule: z.string(),
      severity: z.enum(severities),
      text: localizedTextSchema,
      path: z.string().optional(),
    }),
  ),
})

export type Student = z.output<typeof studentSchema>
export type Verdict = z.output<typeof verdictSchema>
export type StudentResult = z.output<typeof studentResultSchema>
export type StudentTest = StudentResult['tests'][number]
export type StudentFailure = z.output<typeof failureSchema>

/** `result` is undefined until the student has been graded. */
export interface GradedStudent extends Student {
  result?: StudentResult
}
