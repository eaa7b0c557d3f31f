import { readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { createTempDirectory, runBaton } from '../support/cli'
import { HOMEWORK_TEST, startStudentAgent } from '../support/student-agents'

test('grade shows how a list is read without contacting anyone, then grades it and writes the files', async () => {
  const directory = createTempDirectory()
  const [listPath, testPath, csvPath, feedbackDirectory] = ['class.csv', 'a.test.yaml', 'results.csv', 'out'].map(
    (name) => join(directory, name),
  )
  const [correct, wrong] = await Promise.all([startStudentAgent(), startStudentAgent(() => 'Bye')])
  writeFileSync(listPath, `\ufeff姓名\t地址\r\n张三\t${correct.origin}\r\n李四\t${wrong.origin}\r\n王五\r\n`, 'utf16le')
  writeFileSync(testPath, HOMEWORK_TEST)

  const dryRun = await runBaton(['grade', listPath, '--dry-run'])
  expect(dryRun.exit).toBe(0)
  expect(dryRun.stdout).toMatch(/4 +王五 +- +Skipped: no address/)
  const overwrite = await runBaton(['grade', listPath, '--csv', listPath])
  expect(overwrite).toMatchObject({ exit: 2, stderr: expect.stringContaining('which is an input') })
  expect([...correct.requests, ...wrong.requests]).toEqual([])

  const outputArgs = ['--csv', csvPath, '--feedback', feedbackDirectory, '--language', 'zh', '--json']
  const { exit, json } = await runBaton(['grade', listPath, '--test', testPath, ...outputArgs])
  expect(exit).toBe(1)
  expect(json).toMatchObject({
    passed: false,
    students: [
      { name: '张三', outcome: 'passed' },
      { name: '李四', outcome: 'failed', tests: [{ failures: [{ actual: '"Bye"' }] }] },
    ],
    skippedLines: [{ kind: 'header' }, { line: 4, kind: 'invalid' }],
  })
  expect(readFileSync(csvPath, 'utf8')).toContain(`"李四","${wrong.origin}/","未通过",`)
  expect(readdirSync(feedbackDirectory).sort()).toEqual(['张三-反馈.txt', '李四-反馈.txt'])
})
