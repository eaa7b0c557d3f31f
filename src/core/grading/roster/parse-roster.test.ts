import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { listRosterStudents, maskRosterCredentials, parseRoster } from './parse-roster'

const readStudents = (text) => listRosterStudents(parseRoster(text)).map(({ name, url }) => [name, url])
const readKinds = (text) => parseRoster(text).map(({ line, kind }) => `${line} ${kind}`)

const URL_TEXT = 'http://192.168.1.20:9999/'

test.each([
  ['http://192.168.1.20:9999', ''],
  ['192.168.1.20:9999', ''],
  ['Alice Smith\thttp://192.168.1.20:9999', 'Alice Smith'],
  ['192.168.1.20:9999\tSmith, Alice', 'Smith, Alice'],
  ['"Smith, Alice ""Al""","http://192.168.1.20:9999"', 'Smith, Alice "Al"'],
  ['http://192.168.1.20:9999,"Smith, Alice"', 'Smith, Alice'],
  ['007;Alice;http://192.168.1.20:9999;', '007 Alice'],
  ['1. Anne-Marie O’Neil - <http://192.168.1.20:9999>', 'Anne-Marie O’Neil'],
  ['| Alice | http://192.168.1.20:9999 |', 'Alice'],
  ['Alice:192.168.1.20:9999', 'Alice'],
  ['Alicehttp://192.168.1.20:9999', 'Alice'],
  ['Alice http//192.168.1.20:9999.', 'Alice'],
  ['Alice [http://192.168.1.20:9999](http://192.168.1.20:9999)', 'Alice'],
  ['wei.li 192.168.1.20:9999', 'wei.li'],
  ['alice@school.edu,192.168.1.20:9999', 'alice@school.edu'],
  ['http://192.168.1.20:9999,alice@school.edu', 'alice@school.edu'],
  ['张三：http：//192.168.1.20：9999。', '张三'],
  ['2、张三，192。168。1。20：9999；', '张三'],
  ['张三ｈｔｔｐ：／／１９２．１６８．１．２０：９９９９', '张三'],
  ['http://192.168.1.20:9999张三', '张三'],
  ['2024001　张三（http://192.168.1.20:9999）', '2024001 张三'],
  ['张三（班长）\t\u200bhttp://192.168.1.20:9999\u200b', '张三（班长）'],
  ['[10:32] Alice: 192.168.1.20:9999', 'Alice'],
  ['[08/01/2027, 10:32:11] Alice: http://192.168.1.20:9999', 'Alice'],
  ['1/8/27, 10:32 AM - Alice: http://192.168.1.20:9999', 'Alice'],
  ['张三:\nhttp://192.168.1.20:9999', '张三'],
  ['张三 2027/1/8 10:32:11\n192.168.1.20:9999', '张三'],
  ['张三 2027年1月8日 下午3:05\r\n192.168.1.20:9999', '张三'],
  ['Alice Smith  [10:32 AM]\nhttp://192.168.1.20:9999', 'Alice Smith'],
  ['Addresses:\nhttp://192.168.1.20:9999', ''],
  ['Alice\nhttp://192.168.1.20:9999', ''],
  ['Alice:\nBob http://192.168.1.20:9999', 'Bob'],
  ['=1+1\thttp://192.168.1.20:9999', '=1+1'],
])('the line %j has the name %j', (line, name) => {
  expect(readStudents(line)).toEqual([[name, URL_TEXT]])
})

test.each([
  ['Alice agent.example.com/a2a', 'https://agent.example.com/a2a'],
  ['Alice lab-pc12:9999', 'http://lab-pc12:9999/'],
  ['Alice lab.example:9999/agents/张三', 'http://lab.example:9999/agents/%E5%BC%A0%E4%B8%89'],
  ['Alice [fd00::5]:9999', 'http://[fd00::5]:9999/'],
  ['Alice http://[fd00::5]:9999', 'http://[fd00::5]:9999/'],
  ['Alice [http://lab.example:9999]', 'http://lab.example:9999/'],
  ['Alice HTTPS://Lab.Example/a?group=2', 'https://lab.example/a?group=2'],
])('the line %j has the address %s', (line, url) => {
  expect(readStudents(line)).toEqual([['Alice', url]])
})

test('every line that is not blank is a student or has a reason for being skipped', () => {
  const text = [
    '姓名\t地址',
    '',
    'Alice\t10.0.0.1:9999',
    ',,',
    'wei.li',
    'Bob\tftp://10.0.0.2',
    'Carol\thttp://10.0.0.3\thttps://git.example/carol',
    'Dan\thttp://10.0.0.4:99999',
    'Student Eve',
    'http://10.0.0.5:1，http://10.0.0.5:2',
    'x'.repeat(3000),
  ].join('\r\n')
  expect(readKinds(text)).toEqual([
    '1 header',
    '3 student',
    '5 invalid',
    '6 invalid',
    '7 invalid',
    '8 invalid',
    '9 invalid',
    '10 student',
    '10 student',
    '11 invalid',
  ])
})

test('a quoted cell with a line break stays in its row, and later lines keep their numbers', () => {
  const text = '"Alice\r\nSmith"\t10.0.0.1:9999\r\nBob\t"10.0.0.2:9999\n"\r\n"Carol\t10.0.0.3:9999'
  expect(readKinds(text)).toEqual(['1 student', '3 student', '5 student'])
  expect(readStudents(text).map(([name]) => name)).toEqual(['Alice Smith', 'Bob', '"Carol'])
})

test('a first line with only a name is reported, not taken for a header', () => {
  expect(readKinds('张三\n李四 10.0.0.1:9999')).toEqual(['1 invalid', '2 student'])
})

test('a repeated student is graded once, but a team and namesakes are all graded', () => {
  const entries = parseRoster(
    [
      '10.0.0.1:9999',
      'Alice 10.0.0.1:9999',
      'Alice http://10.0.0.1:9999/.well-known/agent-card.json',
      'Bob 10.0.0.1:9999/',
      'Alice 10.0.0.2:9999',
      'Carol localhost:9999',
    ].join('\n'),
  )
  expect(entries.map(({ kind, note }) => [kind, note?.en.split('.')[0]])).toEqual([
    ['duplicate', 'Skipped as a duplicate of line 2'],
    ['student', undefined],
    ['duplicate', 'Skipped as a duplicate of line 2'],
    ['student', 'Line 2 has the same address'],
    ['student', 'Line 2 has the same name'],
    ['student', 'This address is on this computer'],
  ])
})

test('an address with a credential is skipped, and the credential is in neither the entries nor the masked text', () => {
  const otherLine = 'http://10.0.0.3:80,carol@school.edu'
  const text = `Alice http://alice:hunter22@10.0.0.1\nBob，http://10.0.0.2/?api_key=hunter22\n${otherLine}`
  const maskedText = maskRosterCredentials(text)
  expect(maskedText + JSON.stringify(parseRoster(text))).not.toContain('hunter22')
  expect(maskedText).toContain(otherLine)
  expect(maskRosterCredentials(maskedText)).toBe(maskedText)
  for (const list of [text, maskedText]) expect(readKinds(list)).toEqual(['1 invalid', '2 invalid', '3 student'])
})

test('a list with more than 500 entries is rejected with the limit', () => {
  const lines = Array.from({ length: 501 }, (_, index) => `10.0.0.1:${1000 + index}`)
  expect(readStudents(lines.slice(1).join('\n'))).toHaveLength(500)
  expect(() => parseRoster(lines.join('\n'))).toThrow('more than 500 entries')
})

test('a name and an address are read the same in either order, with any delimiter and line ending', async () => {
  const row = fc.record({
    name: fc.stringMatching(/^(?:[A-Z][a-z]{1,8} [A-Z][a-z]{1,8}|[张王李伟芳娜]{2,3})$/),
    scheme: fc.constantFrom('', 'http://'),
    delimiter: fc.constantFrom('\t', ',', ', ', ';', ' ', '，', '：', '、', '　', ' - ', ' | '),
    isNameFirst: fc.boolean(),
    lineEnding: fc.constantFrom('\n', '\r\n', '\r', '\n\n'),
  })
  await fc.assert(
    fc.property(fc.array(row), (rows) => {
      const lines = rows.map(({ name, scheme, delimiter, isNameFirst, lineEnding }, index) => {
        const cells = [name, `${scheme}10.0.0.${index}:9999`]
        return (isNameFirst ? cells : cells.toReversed()).join(delimiter) + lineEnding
      })
      const expected = rows.map(({ name }, index) => [name, `http://10.0.0.${index}:9999/`])
      expect(readStudents(lines.join(''))).toEqual(expected)
    }),
  )
})

test('any text gives only students with an HTTP address', async () => {
  const fragment = fc.oneof(
    fc.string({ unit: 'binary' }),
    fc.constantFrom('http://', '10.0.0.1', ':80', '"', '\t', '\n'),
  )
  await fc.assert(
    fc.property(fc.array(fragment), (fragments) => {
      for (const [, url] of readStudents(fragments.join(''))) expect(new URL(url).protocol).toMatch(/^https?:$/)
    }),
  )
})
