import { createLineProblem } from '../../core/testing/format/line-problem'
import type { TestCase } from '../../core/testing/format/test-case'
import { loadTestFile } from '../testing/load-test-file'

/** Like `loadTestFile`, but rejects a test of a flow, which would run the teacher's agents instead of the student's. */
export async function loadStudentTests(path: string, fileName = path): Promise<TestCase[]> {
  const tests = await loadTestFile(path, fileName)
  const flowTest = tests.find(({ target }) => target.kind === 'flow')
  if (flowTest)
    throw createLineProblem(fileName, flowTest.targetLine, {
      en: `The test "${flowTest.name}" runs a flow, so it cannot run on a student’s agent. Use a file that tests only agents.`,
      zh: `测试“${flowTest.name}”运行的是流程，无法用于学生的智能体。请使用只测试智能体的文件。`,
    })
  return tests
}
