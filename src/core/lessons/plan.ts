// lesson.json: the setup of each step, and the matchers that complete it. See docs/lessons.md.
import * as z from 'zod'
import { connectionOverridesSchema } from '../client/connection/agent-address'
import { faults } from '../protocol/faults'
import { createKeywordSchema } from '../common/keyword'
import { parseHttpUrl } from '../protocol/url'
import { TEST_FILE_SUFFIX } from '../testing/format/file-encoding'
import { createMask } from '../trace/masking/mask'
import { exchangeMatcherSchema, localizedTextSchema, nonEmptyStringSchema } from './exchange-matcher'

export const LESSON_VERSION = 1

export const isShareableUrl = (url: string): boolean => !!parseHttpUrl(url) && createMask().maskTitle(url) === url

const aliasSchema = z.strictObject({
  /** What the lesson calls the agent when it asks the learner to select one. */
  name: localizedTextSchema,
  url: nonEmptyStringSchema.refine(isShareableUrl, 'must be an http or https URL with no password or key').optional(),
})
export type AgentAlias = z.output<typeof aliasSchema>

const testGoalSchema = z.strictObject({
  /** A test file in the lesson's directory. Without it, the learner runs a test of their own. */
  file: nonEmptyStringSchema.regex(TEST_FILE_SUFFIX, 'must end with .test.yaml, .test.yml or .test.json').optional(),
  outcome: createKeywordSchema(['passed', 'failed']).default('passed'),
})
export type TestGoal = z.output<typeof testGoalSchema>

const stepSchema = z.strictObject({
  /** The agents to connect in sequence on the canvas, from input to output. Later steps keep that flow. */
  agents: z.array(nonEmptyStringSchema.toLowerCase()).min(1).max(20).optional(),
  /** Overrides for a connection to the first agent that the lesson creates. */
  connection: connectionOverridesSchema.omit({ endpoint: true }).strict().optional(),
  faults: z.record(nonEmptyStringSchema.toLowerCase(), z.array(createKeywordSchema(faults))).default({}),
  input: localizedTextSchema.optional(),
  /** Opens the first agent on this tab. A conversation takes `input` as its draft. */
  tab: createKeywordSchema(['card', 'conversation', 'check', 'faults']).optional(),
  mode: createKeywordSchema(['auto', 'send', 'stream']).default('auto'),
  /** Offers a plain HTTP request to this path of the first agent, with `{message: input}`. */
  post: z
    .string()
    .trim()
    .regex(/^\/[\w/.-]*$/)
    .optional(),
  /** Offers a request for Baton's list of its hosted agents. The exchange's `to` is `registry`. */
  registry: z.boolean().optional(),
  /** Matchers by name, which the text can link to. The step is complete when one trace matches them all. */
  see: z.record(nonEmptyStringSchema, exchangeMatcherSchema).default({}),
  /** The name of the matcher in `see` whose record the learner must select. */
  pick: nonEmptyStringSchema.optional(),
  /** The step is complete when a run of tests has this outcome. A string is the `file`. */
  test: z.preprocess((value) => (typeof value === 'string' ? { file: value } : value), testGoalSchema).optional(),
})

function validateStepReferences(steps: StepPlan[], context: z.RefinementCtx): void {
  let hasAgent = false
  for (const [index, { agents, connection, tab, post, pick, see, test }] of steps.entries()) {
    const addFieldIssue = (field: string, message: string): void =>
      context.addIssue({ code: 'custom', path: [index, field], message })
    hasAgent ||= agents !== undefined
    if (pick && !Object.hasOwn(see, pick)) addFieldIssue('pick', 'must be a key of "see"')
    if (test && Object.keys(see).length > 0) addFieldIssue('test', 'cannot be in the same step as "see"')
    // `connection` requires `agents` in the same step. `tab` and `post` can use those of an earlier step.
    const isAgentMissing = connection ? !agents : (tab ?? post) && !hasAgent
    if (isAgentMissing) addFieldIssue('agents', 'is required by "connection", "tab" and "post"')
  }
}

export const lessonPlanSchema = z.strictObject({
  version: z.literal(LESSON_VERSION),
  /** Names that stand for agents which the learner selects. */
  aliases: z.record(nonEmptyStringSchema.toLowerCase(), aliasSchema).optional(),
  steps: z.array(stepSchema).superRefine(validateStepReferences),
})

export type LessonPlan = z.output<typeof lessonPlanSchema>
export type StepPlan = z.output<typeof stepSchema>

/** The plan of a step with no setup and no matchers. */
export const emptyStepPlan: StepPlan = stepSchema.parse({})

/** Whether the step has a matcher or a test to satisfy. A step with neither is only read. */
export const hasGoal = ({ see, test }: StepPlan): boolean => test !== undefined || Object.keys(see).length > 0
