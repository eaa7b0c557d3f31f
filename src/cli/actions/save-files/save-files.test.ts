import { posix, win32 } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isDownloadAllowed } from './download'
import { formatFileName, sanitizeFileName } from '../../../core/common/file-name'

const getFileName = (requestedName, ordinal = 1) => formatFileName(sanitizeFileName(requestedName, '.png'), ordinal)

test.each([
  ['报告 2027.pdf', '报告 2027.pdf'],
  ['../../report.pdf', 'report.pdf'],
  ['C:\\Users\\me\\a.txt:stream', 'a.txt_stream'],
  ['..', 'file.png'],
  ['', 'file.png'],
  ['.envrc', 'envrc'],
  ['-rf', 'rf'],
  ['NUL.tar.gz', '_NUL.tar.gz'],
  ['com1 . ', '_com1'],
  ['console.log', 'console.log'],
  ['a\u202Egnp.exe\n', 'a_gnp.exe_'],
  [`${'字'.repeat(200)}.txt`, `${'字'.repeat(60)}.txt`],
])('the file name %j becomes %j', (requestedName, expected) => {
  expect(getFileName(requestedName)).toBe(expected)
})

test('every sanitized name is one visible path component of at most 255 bytes', async () => {
  const unit = fc.oneof(
    fc.constantFrom('.', '/', '\\', ' ', ':', '\0', '-', '😀'.repeat(20)),
    fc.string({ unit: 'binary' }),
  )
  await fc.assert(
    fc.property(fc.string({ unit }), fc.integer({ min: 1, max: 99_999 }), (requestedName, ordinal) => {
      const name = getFileName(requestedName, ordinal)
      expect([posix.dirname(posix.join('/out', name)), win32.dirname(win32.join('C:\\out', name))]).toEqual([
        '/out',
        'C:\\out',
      ])
      expect(name).not.toMatch(/^[.-]|[. ]$|[:\p{Cc}]/u)
      expect(Buffer.byteLength(name)).toBeLessThanOrEqual(255)
    }),
    { numRuns: 500 },
  )
})

test.each([
  ['http://agent.test/a2a', 'http://agent.test/file', true],
  ['http://agent.test/a2a', 'https://files.test/file', true],
  ['http://agent.test/a2a', 'http://files.test/file', false],
  ['http://agent.test/a2a', 'https://localhost/file', false],
  ['http://127.0.0.1:1/a2a', 'http://127.0.0.1:2/file', true],
  ['http://127.0.0.1:1/a2a', 'http://files.test/file', false],
])('for the agent at %s, downloading %s is allowed: %s', (endpoint, url, expected) => {
  expect(isDownloadAllowed(new URL(url), { endpoint, cardUrl: endpoint })).toBe(expected)
})
