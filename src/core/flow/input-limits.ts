// Limits the input of a flow's steps. A loop that joins two branches doubles its text in each iteration.
import { exceedsJsonDepth, type JsonObject } from '../common/json'
import { limits } from '../common/limits'
import { Problem } from '../common/problem'
import type { Part } from '../protocol/model'
import { getUtf8Length } from '../trace/exchange-summary'
import type { RunRecord, StepRecord } from '../trace/format/run-record'
import type { Trace } from '../trace/trace'

type InputFields = Pick<StepRecord, 'input' | 'answer' | 'metadata'>

const STEP_INPUT_MEGABYTES = limits.stepInputBytes / 2 ** 20
const RUN_INPUT_MEGABYTES = limits.runInputBytes / 2 ** 20

export const createStepInputTooLargeProblem = (): Problem =>
  new Problem({
    en: `The step's input is larger than the limit of ${STEP_INPUT_MEGABYTES} MB. A loop that joins branches multiplies its text in each iteration, so carry less on its edges.`,
    zh: `该步骤的输入超过了 ${STEP_INPUT_MEGABYTES} MB 的上限。循环中汇合多个分支会使文本逐轮倍增，请减少连线传递的内容。`,
  })

const createRunInputTooLargeProblem = (): Problem =>
  new Problem({
    en: `The inputs of this run's steps together exceed the limit of ${RUN_INPUT_MEGABYTES} MB. Use fewer iterations, or carry less on the edges.`,
    zh: `本次运行各步骤的输入合计超过了 ${RUN_INPUT_MEGABYTES} MB 的上限。请减少循环次数或连线传递的内容。`,
  })

const createInputTooDeepProblem = (): Problem =>
  new Problem({
    en: `The step's input is nested more than ${limits.jsonDepth} levels deep.`,
    zh: `该步骤的输入嵌套超过了 ${limits.jsonDepth} 层。`,
  })

/** Has the nesting depth of the record that contains the parts. */
const serializeInput = (parts: Part[] | undefined, metadata?: JsonObject): string =>
  parts ? JSON.stringify({ parts, metadata }) : ''

function serializeRecordInput(record: RunRecord): string {
  if (record.type === 'step') return serializeInput(record.answer ?? record.input, record.metadata)
  return serializeInput('input' in record ? record.input : undefined)
}

/**
 * Returns a function to call before each record is written to `trace`. It counts the record's input, or throws a
 * `Problem` if the input exceeds a limit.
 */
export function createInputCounter(trace: Trace): (fields: InputFields) => void {
  let totalBytes = 0
  for (const { record } of trace.runRecords) totalBytes += getUtf8Length(serializeRecordInput(record))
  return ({ input, answer, metadata }) => {
    const json = serializeInput(answer ?? input, metadata)
    const byteCount = getUtf8Length(json)
    if (byteCount > limits.stepInputBytes) throw createStepInputTooLargeProblem()
    if (byteCount > 0 && totalBytes + byteCount > limits.runInputBytes) throw createRunInputTooLargeProblem()
    if (exceedsJsonDepth(json)) throw createInputTooDeepProblem()
    totalBytes += byteCount
  }
}
