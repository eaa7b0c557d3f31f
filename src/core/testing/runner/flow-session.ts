import type { AgentAddress } from '../../client/connection/agent-address'
import { Problem } from '../../common/problem'
import { getPendingQuestion } from '../../flow/question'
import type { RunController } from '../../flow/run-controller'
import type { RunSnapshot } from '../../flow/run-snapshot'
import { executeFlow } from '../../flow/runner'
import type { Flow } from '../../trace/format/flow-schema'
import type { RecordingTransport } from '../../trace/recording/transport'
import type { TestTurn } from '../format/test-case'
import { listWaitingSteps, readRunOutcome } from '../turn-outcome'
import type { TestSession } from './session'

export const removeBreakpoints = (flow: Flow): Flow => ({
  ...flow,
  edges: flow.edges.map(({ breakpoint: _breakpoint, ...edge }) => edge),
})

function answerWaitingStep(controller: RunController, run: RunSnapshot, { node, parts, metadata }: TestTurn): void {
  const step = listWaitingSteps(run).find((candidate) => node === undefined || candidate.node === node)
  const question = step && getPendingQuestion(run, step)
  if (!question) {
    const subject =
      node === undefined ? { en: 'no step', zh: '步骤' } : { en: `no step "${node}"`, zh: `步骤“${node}”` }
    throw new Problem({
      en: `The turn cannot be sent: ${subject.en} waits for an answer, and the run is ${run.state}.`,
      zh: `无法发送这一轮：没有等待回答的${subject.zh}，运行状态是 ${run.state}。`,
    })
  }
  if (question.reply(controller, parts, metadata)) return
  const { en, zh } = question.prompt
  throw new Problem({ en: `The turn does not answer the question: ${en}`, zh: `这一轮没有回答该问题：${zh}` })
}

/** The first turn is the flow's input. Each later turn answers a step that waits. */
export function createFlowSession(
  transport: RecordingTransport,
  flow: Flow,
  locateAgent: (agent: string) => Promise<AgentAddress>,
): TestSession {
  const { trace } = transport
  let controller: RunController | undefined

  async function sendInput(turn: TestTurn): Promise<RunController> {
    if (controller) answerWaitingStep(controller, await controller.waitUntilPaused(), turn)
    const start = { flow: removeBreakpoints(flow), input: turn.parts }
    controller ??= executeFlow(transport, locateAgent, start, { returnsOnAuthRequired: true })
    return controller
  }

  return {
    async sendTurn(turn, signal) {
      const firstSeq = trace.records.length
      const { cancel, waitUntilPaused } = await sendInput(turn)
      signal.throwIfAborted()
      signal.addEventListener('abort', cancel)
      const run = await waitUntilPaused().finally(() => signal.removeEventListener('abort', cancel))
      return readRunOutcome(trace, run, { firstSeq, lastSeq: trace.records.length - 1 })
    },
    /** A window would otherwise offer to continue a run that still waits. */
    async close() {
      controller?.cancel()
      await controller?.done
    },
  }
}
