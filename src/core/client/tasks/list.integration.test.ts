import { describe, expect, test } from 'vitest'
import { connectToAgent, createV1CardFields, startStubAgent } from '../../../../tests/support/stub-agent'
import { runWithFallbacks } from './fallback'
import { hasRepeatedPageToken } from './page-cycle'

/** `pages` maps a page token to the ids on that page and the next token. The first page has the key `first`. */
async function connectToPagedAgent(pages) {
  const createHandler =
    (field, createItem) =>
    (reply, { params }) => {
      const [ids, nextPageToken] = pages[params.pageToken ?? 'first']
      reply.result({ [field]: ids.map(createItem), nextPageToken })
    }
  const handlers = {
    ListTasks: createHandler('tasks', (id) => ({ id, status: { state: 'TASK_STATE_WORKING' } })),
    ListTaskPushNotificationConfigs: createHandler('configs', (id) => ({ id, url: 'urn:hook' })),
  }
  const agent = await startStubAgent(handlers, createV1CardFields)
  return { agent, client: await connectToAgent(agent.origin) }
}

const getIds = (items) => items.map(({ id }) => id)

describe.each([
  ['listAllTasks', (client) => client.listAllTasks()],
  ['listPushConfigs', (client) => client.listPushConfigs('job')],
])('%s', (_name, listItems) => {
  test('follows every token, also past an empty page', async () => {
    const { client } = await connectToPagedAgent({ first: [['a', 'b'], '2'], 2: [[], '页'], 页: [['c'], ''] })
    expect(getIds(await listItems(client))).toEqual(['a', 'b', 'c'])
  })

  test('rejects when the tokens form a cycle', async () => {
    const { agent, client } = await connectToPagedAgent({ first: [['a'], 'x'], x: [['b'], 'y'], y: [['c'], 'x'] })
    await expect(listItems(client)).rejects.toThrow('nextPageToken "x" twice')
    expect(agent.methods()).toHaveLength(3)
  })
})

test('listAllTasks returns a task once, and fetches no page after maxCount', async () => {
  const { agent, client } = await connectToPagedAgent({ first: [['a', 'b'], 'x'], x: [['b', 'c', 'd'], 'y'] })
  expect(getIds(await client.listAllTasks({}, 3))).toEqual(['a', 'b', 'c'])
  expect(agent.methods()).toHaveLength(2)
})

test('hasRepeatedPageToken finds a cycle, and ignores a page or a list that is requested again', async () => {
  const { client } = await connectToPagedAgent({ first: [[], 'x'], x: [[], 'y'], y: [[], 'x'] })
  for (const pageToken of [undefined, 'x', 'x', undefined, 'x', 'y']) await client.listTasks({ pageToken })
  const listExchanges = client.trace.exchanges.slice(1)
  expect(listExchanges.map((exchange) => hasRepeatedPageToken(client.trace, exchange))).toEqual([
    false,
    false,
    false,
    false,
    false,
    true,
  ])
})

test('runWithFallbacks finds the version that the agent accepts, and rejects with its error', async () => {
  const getTask = (reply, { params }) =>
    params.id === 'job' ? reply.result({ id: 'job', status: { state: 'TASK_STATE_WORKING' } }) : reply.error(-32001)
  const { origin } = await startStubAgent({ GetTask: getTask })
  async function callWithFallbacks(operation) {
    const client = await connectToAgent(origin)
    return runWithFallbacks(client, () => operation(client))
  }
  expect(await callWithFallbacks((client) => client.getTask('job'))).toMatchObject({ status: { state: 'working' } })
  await expect(callWithFallbacks((client) => client.getTask('other'))).rejects.toThrow('-32001')
  await expect(callWithFallbacks((client) => client.cancelTask('job'))).rejects.toThrow('-32601')
})
