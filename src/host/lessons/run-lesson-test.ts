import type { LessonTestRequest } from '../../core/host-api/lessons'
import { createLineProblem } from '../../core/testing/format/line-problem'
import { parseTestFile } from '../../core/testing/format/parse-test-file'
import type { TestReport } from '../../core/testing/test-result'
import type { Host } from '../host'
import { readTestText } from '../storage/test-store'
import { runTestFiles } from '../testing/run-test-files'
import { requireLesson, resolveLessonFile } from './lesson-directories'

const missingTargetTexts = {
  agent: {
    en: 'This test needs an agent. Add "agents" to its step in lesson.json.',
    zh: '这个测试需要智能体。请在 lesson.json 的对应步骤中添加 "agents"。',
  },
  flow: {
    en: 'This test needs a flow. Add flow.json to the lesson, or "agents" to its step.',
    zh: '这个测试需要流程。请为课程添加 flow.json，或在对应步骤中添加 "agents"。',
  },
}

/** Runs a lesson's test file against the agent or the flow that the learner sees, never against one that the file names. */
export function runLessonTest(host: Host, request: LessonTestRequest, signal: AbortSignal): Promise<TestReport> {
  const { id, fileName, agentId, flowId } = request
  const path = resolveLessonFile(requireLesson(host.state, id), fileName)
  for (const { target, targetLine } of parseTestFile(readTestText(path), fileName))
    if (!(target.kind === 'agent' ? agentId : flowId))
      throw createLineProblem(fileName, targetLine, missingTargetTexts[target.kind])
  return runTestFiles(host, { files: [{ path, name: fileName }], agents: agentId ? [agentId] : [], flowId, signal })
}
