import { Command } from 'commander'
import { expect, test } from 'vitest'
import { findCompletion } from '../../src/cli/terminal/completion/candidates'
import { runBaton, runShellScript } from '../support/cli'

test('a command that is added to the program is completed without any other change', () => {
  const program = new Command('baton')
  program.command('later').argument('<agent>').option('--level <file>')
  const getValues = (...args) => findCompletion(program, ...args).candidates.map(({ value }) => value)
  expect([getValues([], ''), getValues(['later'], '-')]).toEqual([
    ['later', 'help'],
    ['--level', '--help'],
  ])
  expect(findCompletion(program, ['later', '--level', '-x'], '').valueName).toBe('agent')
})

test.each([
  [
    ['task', 'push-config', 'cr'],
    ['words', 'create'],
  ],
  [
    ['send', '--task', 'id', 'hel'],
    ['words', 'hello'],
  ],
  [
    ['send', 'hello', '--protocol=0.3'],
    ['words', '--protocol=0.3'],
  ],
  [['send', 'hello', '--save', ''], ['files']],
  [['send', 'hello', ''], ['words']],
  [['__'], ['words']],
])('the words %j are completed to %j', async (words, expected) => {
  const { stdout } = await runBaton(['__complete', '--', ...words])
  expect(
    stdout
      .trimEnd()
      .split('\n')
      .map((line) => line.split('\t')[0]),
  ).toEqual(expected)
})

test('the bash script joins the pieces into which bash splits a URL and an inline value', async () => {
  const { stdout } = await runShellScript(String.raw`
    baton completion bash > test.bash
    cat >> test.bash <<'END'
baton() { "$NODE_PATH_UNDER_TEST" "$CLI_PATH" "$@"; }
COMP_LINE='baton task list http://127.0.0.1:1 --state=wor'
COMP_WORDS=(baton task list http : //127.0.0.1 : 1 --state = wor)
COMP_CWORD=10
_baton
echo $COMPREPLY
END
    bash test.bash`)
  expect(stdout).toBe('working\n')
})
