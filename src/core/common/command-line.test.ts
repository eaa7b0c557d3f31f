import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { splitCommandLine } from './command-line'

test.for([
  ['  python3   agent.py ', ['python3', 'agent.py']],
  [`sh -c "a | b" '' --name='x y'`, ['sh', '-c', 'a | b', '', '--name=x y']],
  [String.raw`"C:\Program Files\a.exe" C:\data\订单.csv`, [String.raw`C:\Program Files\a.exe`, 'C:\\data\\订单.csv']],
  [String.raw`node my\ file.js "say \"hi\"" $HOME *`, ['node', 'my file.js', 'say "hi"', '$HOME', '*']],
  ['dir "C:\\data\\"', ['dir', 'C:\\data\\']],
])('splits %s', ([commandLine, expectedWords]) => {
  expect(splitCommandLine(commandLine)).toEqual(expectedWords)
})

test.for([
  [' ', 'is empty'],
  ['node "a', 'not closed'],
  ['a && b', 'without a shell'],
  ['KEY=secret node a.js', 'cannot set KEY.'],
])('rejects %j', ([commandLine, cause]) => {
  expect(() => splitCommandLine(commandLine)).toThrow(cause)
})

test('any argument in single quotes is unchanged', async () => {
  await fc.assert(
    fc.property(fc.array(fc.string().map((text) => text.replaceAll("'", ''))), (args) => {
      expect(splitCommandLine(['run', ...args.map((text) => `'${text}'`)].join(' '))).toEqual(['run', ...args])
    }),
  )
})
