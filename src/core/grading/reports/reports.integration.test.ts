import { expect, test } from 'vitest'
import { startHost } from '../../../../tests/support/host'
import {
  createNonStreamingFields,
  getClosedOrigin,
  startStubAgent,
  wireEvents,
} from '../../../../tests/support/stub-agent'
import { HOMEWORK_TEST, startStudentAgent } from '../../../../tests/support/student-agents'
import { rules } from '../../protocol/rules/registry'
import { parseTestFile } from '../../testing/format/parse-test-file'
import { ExportPolicy } from '../../trace/masking/export-mask'
import { createStudentGrader } from '../grade-student'
import { summarizeResult } from '../result-summary'
import { createFeedbackFiles, formatResultsCsv } from './export-reports'

const createOptions = (language, keepContent = false) => ({ language, policy: new ExportPolicy({ keepContent }) })

async function gradeStudents(students, testText = HOMEWORK_TEST) {
  const gradeStudent = createStudentGrader((await startHost()).createTrace)
  const options = { tests: parseTestFile(testText, 'homework.test.yaml'), signal: new AbortController().signal }
  return Promise.all(students.map(async (student) => ({ ...student, result: await gradeStudent(student, options) })))
}

test('each feedback file has only its student’s results, with the values and the fix for each finding', async () => {
  const correct = await startStudentAgent()
  const wrong = await startStudentAgent(() => 'Bye\n[Passed] forged', { version: undefined })
  const students = await gradeStudents([
    { name: 'Ann', url: correct.origin },
    { name: 'Bo', url: wrong.origin },
  ])
  const [annFile, boFile] = createFeedbackFiles(students, createOptions('en'))
  expect(annFile.text).toContain('Result: Passed')
  expect(annFile.text).not.toMatch(/agent-error|firewall/)
  expect(annFile.text).not.toMatch(new RegExp(`\\bBo\\b|Bye|:${wrong.port}`))
  expect(boFile.text).not.toMatch(new RegExp(`Ann|:${correct.port}`))
  expect(boFile.text).toContain(
    [
      '[Failed] greets',
      '    Turn 1: The answer lacks the text.',
      '        Sent: "Hi"',
      '        Expected: contains "Hello"',
      '        Actual: "Bye\\n[Passed] forged"',
    ].join('\n'),
  )
  const { findings } = students[1].result
  expect(summarizeResult(students[1].result).problem).toEqual(findings[0].text)
  for (const { rule } of findings) expect(boFile.text).toContain(`Fix: ${rules.get(rule).fix.en}`)
})

test('the feedback for an unreachable agent says how to make it reachable', async () => {
  const students = await gradeStudents([{ name: 'Ann', url: await getClosedOrigin() }])
  const [{ text }] = createFeedbackFiles(students, createOptions('en'))
  expect(text).toMatch(/Result: Could not connect\nFix: .*not only on 127\.0\.0\.1/)
})

test('Chinese feedback has no English phrase for any kind of expectation', async () => {
  const task = wireEvents.task('failed', '再见'.repeat(400), { contextId: undefined })
  const agent = await startStubAgent({ 'message/send': (reply) => reply.result(task) }, createNonStreamingFields)
  const testText = `version: 1
tests:
  - name: 问候
    turns:
      - send: 你好
        expect:
          { contains: 甲, notContains: 再见, equals: 乙, matches: 丙, data: { 丁: 1 }, maxSeverity: none, firstEventMs: 0.001 }
`
  const students = await gradeStudents([{ name: '张三', url: agent.origin }], testText)
  const [{ fileName, text }] = createFeedbackFiles(students, createOptions('zh'))
  const testSection = text.slice(text.indexOf('== 测试'), text.indexOf('== 协议检查'))
  const valueLines = testSection.split('\n').filter((line) => /^ +(?:预期|实际)/.test(line))
  const protocolTerms = /(?:错误|警告|提示) [\w-]+|completed|failed|\w+-required/g
  expect(fileName).toBe('张三-反馈.txt')
  expect(valueLines.join('\n')).toContain('预期：completed、input-required 或 auth-required')
  expect(valueLines.join('\n')).toContain('预期：没有任何诊断')
  expect(valueLines.join('\n')).toContain('…（还有 200 个字符）')
  expect(valueLines.join('\n').replace(protocolTerms, '')).not.toMatch(/[a-z]/i)
  expect(text).not.toMatch(/[a-z]+ [a-z]+ [a-z]+ [a-z]+/i)
})

test('names stay text in the CSV file, and give distinct file names inside one directory', async () => {
  const url = await getClosedOrigin()
  const names = ['=1+1', '007', '../../Ann', 'ann', 'ANN', 'a:b\u202e', '', '长'.repeat(100)]
  const students = [...(await gradeStudents(names.map((name) => ({ name, url })))), { name: 'Late', url }]
  const csvLines = (await formatResultsCsv(students, createOptions('en'))).replaceAll('"', '').trimEnd().split('\r\n')
  expect(csvLines[0]).toContain('Tests passed,Tests in total,Test: greets,First problem')
  expect(csvLines[1]).toMatch(/^'=1\+1,http:\S+,Could not connect,0,1,0,1,Skipped,/)
  expect(csvLines[2]).toMatch(/^'007,/)
  expect(csvLines.at(-1)).toBe(`Late,${url},Not graded,,,,,,,`)
  expect(createFeedbackFiles(students, createOptions('en')).map(({ fileName }) => fileName)).toEqual([
    '=1+1-feedback.txt',
    '007-feedback.txt',
    '_.._Ann-feedback.txt',
    'ann-feedback.txt',
    'ANN-feedback-2.txt',
    'a_b_-feedback.txt',
    `127.0.0.1_${new URL(url).port}-feedback.txt`,
    `${'长'.repeat(60)}.txt`,
  ])
})

test('a secret-looking value in an answer is masked in the feedback unless content is kept', async () => {
  const key = `sk-proj-${'a1B2c3D4'.repeat(5)}`
  const agent = await startStudentAgent(() => `My key is ${key}`)
  const students = await gradeStudents([{ name: 'Ann', url: agent.origin }])
  const options = createOptions('en')
  expect(createFeedbackFiles(students, options)[0].text).not.toContain(key)
  expect(options.policy.maskedCount).toBe(1)
  expect(createFeedbackFiles(students, createOptions('en', true))[0].text).toContain(key)
})
