// The handlers of the window's `tests.*` calls. The host executes a run, so it continues when a window reloads.
import { getProblemText, Problem } from '../../core/common/problem'
import type { CallHandlers } from '../../core/host-api/socket'
import type { TestCalls, TestRunRequest, TestRunState } from '../../core/host-api/tests'
import { createLineProblem } from '../../core/testing/format/line-problem'
import type { TestCase } from '../../core/testing/format/test-case'
import type { TestResult } from '../../core/testing/test-result'
import { hasPlaceholder } from '../../core/trace/masking/placeholder'
import type { Host } from '../host'
import { readTestText } from '../storage/test-store'

function listAgentReferences({ target }: Pick<TestCase, 'target'>): string[] {
  if (target.kind === 'agent') return target.agent ? [target.agent] : []
  if (typeof target.flow === 'string') return []
  return target.flow.nodes.flatMap((node) => (node.type === 'agent' ? [node.agent] : []))
}

export function createTestHandlers(host: Host): CallHandlers<keyof TestCalls> {
  const { state, tests, testBaselines, mask } = host
  let runController: AbortController | undefined

  function updateRun(change: Partial<TestRunState>): void {
    state.set({ testRun: { ...(state.current.testRun as TestRunState), ...change } })
  }

  /** A restored draft has a placeholder instead of the credential. */
  const hasCredential = (agent: string): boolean => hasPlaceholder(agent) || mask.maskTitle(agent) !== agent

  async function assertSavable(text: string, fileName: string): Promise<void> {
    const { parseTestFile } = await import('../../core/testing/format/parse-test-file')
    for (const test of parseTestFile(text, fileName))
      if (listAgentReferences(test).some(hasCredential))
        throw createLineProblem(fileName, test.targetLine, {
          en: 'The URL has a credential. Remove it, and connect the agent with that credential instead.',
          zh: '这个 URL 含有凭据。请将其删除，改为在连接该智能体时填写凭据。',
        })
  }

  async function executeRun({ fileNames, agents, repeat }: TestRunRequest, signal: AbortSignal): Promise<void> {
    const { runTestFiles } = await import('../testing/run-test-files')
    const results: TestResult[] = []
    const { canceled } = await runTestFiles(host, {
      files: fileNames.map((name) => ({ name, path: tests.getPath(name) })),
      agents,
      repeat,
      signal,
      onProgress: updateRun,
      onResult(result) {
        results.push(result)
        updateRun({ results: [...results] })
      },
    })
    updateRun({ status: canceled ? 'canceled' : 'finished' })
  }

  function startRun(request: TestRunRequest): void {
    if (runController)
      throw new Problem({
        en: 'Tests are already running. Wait for them, or cancel them.',
        zh: '已有测试正在运行。请等待其结束，或将其取消。',
      })
    runController = new AbortController()
    tests.reload()
    const files = state.current.tests
    state.set({ testRun: { request, files, status: 'running', results: [], finishedRunCount: 0, totalRunCount: 0 } })
    void executeRun(request, AbortSignal.any([runController.signal, host.closeSignal]))
      .catch((error: unknown) => updateRun({ status: 'finished', problem: getProblemText(error) }))
      .finally(() => {
        runController = undefined
      })
  }

  return {
    'tests.read'({ fileName }) {
      const path = tests.getPath(fileName)
      return { path, text: readTestText(path) }
    },
    async 'tests.create'({ name, text, sourceTraceId }) {
      await assertSavable(text, name)
      const fileName = await tests.create(name, text)
      if (sourceTraceId) await testBaselines.add([{ path: tests.getPath(fileName), traceId: sourceTraceId }])
      return { fileName }
    },
    async 'tests.save'({ fileName, text, baseText }) {
      await assertSavable(text, fileName)
      return { fileName: await tests.save(fileName, text, baseText) }
    },
    async 'tests.remove'({ fileName }) {
      await tests.remove(fileName)
      await testBaselines.remove(tests.getPath(fileName))
    },
    'tests.run': startRun,
    'tests.cancel'() {
      if (!runController) return
      updateRun({ status: 'canceling' })
      runController.abort()
    },
  }
}
