import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { expect, onTestFinished, test } from 'vitest'
import { isProcessRunning } from '../../../../tests/support/processes'
import { startChildProcess } from './child-process'

const environment = { PATH: process.env.PATH }
/** Ignores SIGTERM, and prints the pid of its own child. */
const PARENT_COMMAND = `sh -c 'trap "" TERM; sleep 600 & echo $!; wait'`
const readPid = async (stream) => Number(await once(stream, 'data'))
const waitForExit = (pid) => expect.poll(() => isProcessRunning(pid), { timeout: 20_000 }).toBe(false)

test('stop ends a program that ignores SIGTERM, and its child', async () => {
  const { child, stop } = await startChildProcess(PARENT_COMMAND, { environment })
  const pid = await readPid(child.stdout)
  expect(isProcessRunning(pid)).toBe(true)
  await stop()
  await waitForExit(pid)
})

test('a background process ends when the program exits', async () => {
  const { child } = await startChildProcess(`sh -c 'sleep 600 & echo $!'`, { environment })
  await waitForExit(await readPid(child.stdout))
})

test('the program’s child ends when the starting process is killed', async () => {
  const script = `const { startChildProcess } = await import(${JSON.stringify(`${import.meta.dirname}/child-process.ts`)})
    const { child } = await startChildProcess(${JSON.stringify(PARENT_COMMAND)}, { environment: process.env })
    child.stdout.pipe(process.stdout)`
  const owner = spawn(process.execPath, ['--import', 'tsx', '--input-type=module', '-e', script])
  onTestFinished(() => void owner.kill('SIGKILL'))
  const pid = await readPid(owner.stdout)
  expect(isProcessRunning(pid)).toBe(true)
  owner.kill('SIGKILL')
  await waitForExit(pid)
})

test('the error names a missing program or directory', async () => {
  await expect(startChildProcess('no-such-program', { environment })).rejects.toThrow('no such program')
  await expect(startChildProcess('sh', { environment, directory: '/no/such' })).rejects.toThrow(
    'directory “such” does not',
  )
})
