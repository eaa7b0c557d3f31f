import { openAsBlob } from 'node:fs'
import { describe, expect, onTestFinished, test } from 'vitest'
import { readTraceOrHar } from '../../src/core/trace/files/import'
import { runBaton } from '../support/cli'
import { getViolatedRules } from '../support/stub-agent'
import { startHost } from '../support/host'
import { startPrefixProxy, runClient } from './peer'
import { edgeCaseText } from './sdk-server'

// A client's output, in the 0.3 or 1.0 format, is parsed without Baton's decoder, so that the check is independent.
export const unwrapEvent = (event) => event.task ?? event.statusUpdate ?? event.artifactUpdate ?? event
export const getState = ({ status }) => status.state.replace('TASK_STATE_', '').replace('_', '-').toLowerCase()
export const getText = (partContainers) =>
  partContainers.flatMap(({ parts }) => parts.map((part) => part.text ?? '')).join('')

/** Hosts a built-in agent. `readIncomingTrace()` returns the host's trace of the calls to it. */
export async function startBuiltInAgent(id, prefix = undefined, grpc = false) {
  const host = await startHost()
  const proxy = prefix && (await startPrefixProxy(() => origin, prefix))
  if (proxy) onTestFinished(proxy.close)
  const { origin } = await host.agentRegistry.hosted.get(id).start({ publicUrl: proxy?.url, grpc })
  async function readIncomingTrace() {
    const { traceId } = host.state.current.incoming
    host.traces.find(traceId).flush()
    return readTraceOrHar(await openAsBlob(host.traces.getPath(traceId)))
  }
  return { url: proxy?.url ?? origin, readIncomingTrace }
}

/** An SDK's client against Baton's hosted agents. */
export function testClient(sdk) {
  describe.each(sdk.clientBindings)('its client calls Baton over %s', (binding) => {
    async function createCaller(id) {
      const { url, readIncomingTrace } = await startBuiltInAgent(id, sdk.prefix, binding === 'GRPC')
      return async (action, text, taskId = undefined) => {
        const events = await runClient(sdk, { url, binding, action, text, taskId })
        const { exchanges, findings } = await readIncomingTrace()
        expect(exchanges.findLast(({ call }) => call).call).toMatchObject({ operation: action, binding })
        expect(getViolatedRules(findings)).toEqual([])
        return events.map(unwrapEvent)
      }
    }

    test('it gets the exact greeting from Hello', async () => {
      const [task] = await (await createCaller('hello'))('send', edgeCaseText)
      expect([getState(task), getText(task.artifacts)]).toEqual(['completed', `hello from a2a: ${edgeCaseText}`])
    })

    test('it streams the exact draft from the Writer', async () => {
      const draft = (await runBaton(['send', 'writer', edgeCaseText, '--no-stream', '--json'])).json.text
      const events = await (await createCaller('writer'))('stream', edgeCaseText)
      const chunks = events.filter(({ artifact }) => artifact)
      expect(chunks.length).toBeGreaterThan(10)
      expect(chunks.map(({ append }) => !!append)).toEqual(chunks.map((_, index) => index > 0))
      expect([getState(events.at(-1)), getText(chunks.map(({ artifact }) => artifact))]).toEqual(['completed', draft])
    })

    test('it answers a question from after-sales in the same task', async () => {
      const callAgent = await createCaller('after-sales')
      const [asked] = await callAgent('send', '耳机有一边没声音')
      expect([getState(asked), getText([asked.status.message])]).toEqual([
        'input-required',
        expect.stringContaining('订单号'),
      ])
      const [done] = await callAgent('send', 'A1001', asked.id)
      expect([done.id, getState(done), getText(done.artifacts)]).toEqual([
        asked.id,
        'completed',
        expect.stringContaining('蓝牙耳机'),
      ])
    })

    test('it cancels a task whose stream ended in a question', async () => {
      const callAgent = await createCaller('writer')
      const events = await callAgent('stream', ' ')
      expect(getState(events.at(-1))).toBe('input-required')
      expect(getState((await callAgent('cancel', '', events[0].id))[0])).toBe('canceled')
    })
  })
}
