import { describe, expect, test } from 'vitest'
import { startFakeModel, createDefaultReply } from '../../../tests/support/fake-model'
import { startFakeSearch, searchResults } from '../../../tests/support/fake-search'
import { getClosedPortUrl } from '../../../tests/support/json-server'
import { hostAgent, createUserMessage } from '../../../tests/support/hosted-agent'
import { getResumeIds, getTaskData, getTaskText } from '../../../tests/support/tasks'
import { probeSearch } from '../shared/search/probe'
import { researcher } from './researcher'

const hostResearcher = ({ model, search } = {}) =>
  hostAgent(researcher, { getModelConfig: () => model?.config, getSearchConfig: () => search?.config })
const createSummaryReply = (summary) => (body) =>
  body.messages[0].content.includes('search queries') ? createDefaultReply(body) : summary

describe('with no model and no key', () => {
  test('it quotes the library with citations, and sends no request', async () => {
    const agent = await hostResearcher()
    const task = await agent.send('How does an A2A task move from submitted to completed?')
    expect(getTaskText(task)).toMatch(
      /No model was used[^]*> A task begins .* \[1\]\n[^]*## Sources\n\n1\. The life of a task/,
    )
    expect(getTaskData(task).sources).toMatchObject([{ n: 1, file: 'task-lifecycle.md' }])
    expect(agent.services.outgoing).toEqual([])
  })

  test.each([
    ['What is an Agent Card?', 'how is it signed?', 'and where is it hosted?'],
    ['什么是 Agent Card？', '它怎么签名？', '那它放在哪里？'],
  ])('after "%s", a pronoun refers to that topic', async (topic, signingQuestion, locationQuestion) => {
    const agent = await hostResearcher()
    const { contextId } = await agent.send(topic)
    const getFiles = async (text) => getTaskData(await agent.send(text, { contextId })).sources.map(({ file }) => file)
    expect((await getFiles(signingQuestion))[0]).toBe('card-signatures.md')
    expect(await getFiles(locationQuestion)).toContain('agent-card.md')
    expect(await getFiles('What is RAG and how does it work?')).toEqual(['rag.md'])
  })

  test('"tell me more" gets a question about the previous topic, and thanks get no task', async () => {
    const agent = await hostResearcher()
    const { contextId } = await agent.send('Agent Card')
    const task = await agent.send('tell me more', { contextId })
    expect(getTaskText(task)).toContain('What else would you like to know about “Agent Card”?')
    expect(getTaskData(await agent.send('How is it signed?', getResumeIds(task))).topic).toBe(
      'Agent Card How is it signed?',
    )
    expect((await agent.send('谢谢！', { contextId })).parts).toMatchObject([{ text: '不客气。' }])
  })

  test('it answers a Chinese topic in Chinese', async () => {
    expect(getTaskText(await (await hostResearcher()).send('A2A 任务如何从提交走到完成？'))).toMatch(
      /未使用模型[^]*## 来源\n\n1\. 任务的生命周期/,
    )
  })

  test('the heading is the topic without the phrasing of the request', async () => {
    const task = await (await hostResearcher()).send('帮我写一篇关于推送通知的文章')
    expect([getTaskText(task).split('\n')[0], getTaskData(task).topic]).toEqual(['# 推送通知', '推送通知'])
  })

  test('with no matching note it asks for another topic, and researches that one', async () => {
    const agent = await hostResearcher()
    const task = await agent.send('sourdough starters')
    expect([task.status.state, task.artifacts ?? []]).toEqual(['input-required', []])
    expect(getTaskText(task)).toMatch(/Nothing in the local library covers “sourdough starters”[^]*add a model/)
    expect(getTaskData(await agent.send('What is RAG?', getResumeIds(task))).sources[0].file).toBe('rag.md')
  })

  test.each([
    ['Which credit card is best?', '1', 'The Agent Card'],
    ['sourdough', '3', 'Multi-agent patterns'],
    ['信用卡怎么申请', '２', 'A2A 与 MCP'],
    ['名片设计用什么字体好看', '1', 'Agent Card'],
  ])('after "%s", the reply "%s" selects the suggestion "%s"', async (topic, reply, title) => {
    const agent = await hostResearcher()
    const question = await agent.send(topic)
    expect(getTaskText(question)).toContain(`${reply.normalize('NFKC')}. ${title}`)
    expect(getTaskData(await agent.send(reply, getResumeIds(question))).sources[0].title).toBe(title)
  })
})

describe('with Tavily', () => {
  test('with no result and no model it asks for other words', async () => {
    const task = await (await hostResearcher({ search: await startFakeSearch(() => []) })).send('xyzzy')
    expect([task.status.state, getTaskText(task)]).toEqual(['input-required', expect.stringContaining('found nothing')])
  })

  test("the model's queries run concurrently, and a page found twice is one source", async () => {
    const bothRequestsReceived = Promise.withResolvers()
    const search = await startFakeSearch(async (query) => {
      if (search.requests.length === 2) bothRequestsReceived.resolve()
      await bothRequestsReceived.promise
      return query.endsWith('overview')
        ? searchResults
        : [
            { ...searchResults[0], url: 'http://www.example.org/a2a/tasks/?utm_source=x#top' },
            { ...searchResults[0], url: 'javascript:alert(1)' },
          ]
    })
    const agent = await hostResearcher({ model: await startFakeModel(), search })
    const task = await agent.send('tasks')
    expect(search.requests.map(({ body }) => body.query).sort()).toEqual(['tasks examples', 'tasks overview'])
    expect(search.requests[0].headers.authorization).toBe(`Bearer ${search.config.apiKey}`)
    expect(getTaskData(task).sources.map(({ url }) => url)).toEqual(searchResults.map(({ url }) => url))
    expect(agent.services.outgoing.map(({ protocol }) => protocol)).toEqual(['model', 'search', 'search', 'model'])
  })

  test('the truncated topic is the query when the model returns no query', async () => {
    const search = await startFakeSearch()
    const task = await (
      await hostResearcher({ model: await startFakeModel(() => 'Sure, happy to help!'), search })
    ).send('long topic '.repeat(100))
    expect(task.status.state).toBe('completed')
    expect(search.requests.map(({ body }) => body.query)).toEqual([expect.stringMatching(/^long topic .{300,389}$/)])
  })

  test('citations, links and sources that the model invented are removed', async () => {
    const model = await startFakeModel(
      createSummaryReply('Real [2]. Fake [9], at https://made.up/x.\n\nReferences:\n[1] The Made-up Times'),
    )
    const text = getTaskText(await (await hostResearcher({ model, search: await startFakeSearch() })).send('tasks'))
    expect(text).toContain('Real [2]. Fake, at.\n\n## Sources\n\n1. [Tasks in A2A](https://example.org/a2a/tasks)')
    expect(text).not.toMatch(/made.up/i)
  })

  test("with no model it quotes the results, and a page's markup is escaped", async () => {
    const search = await startFakeSearch(() => [
      { title: 'A [b](c)', url: searchResults[0].url, content: 'Fact.[4]\n# ![x](https://e.example/p)' },
    ])
    const text = getTaskText(await (await hostResearcher({ search })).send('tasks'))
    expect(text).toContain('No model was used')
    expect(text).toContain('> Fact. # !\\[x\\](https://e.example/p) [1]')
  })

  test.each([
    [401, /rejected the API key/],
    [429, /rate limit/],
    [432, /quota is exhausted/],
    [433, /quota is exhausted/],
    [500, /HTTP 500: Because/],
  ])('status %i fails the task and the probe with its cause', async (status, cause) => {
    const search = await startFakeSearch(() => ({ status, error: 'Because' }))
    const task = await (await hostResearcher({ search })).send('Agent Card')
    expect([task.status.state, getTaskText(task)]).toEqual(['failed', expect.stringMatching(cause)])
    expect((await probeSearch(search.config, fetch)).text.en).toMatch(cause)
  })

  test('the probe passes with a valid key, and reports a refused connection', async () => {
    expect((await probeSearch((await startFakeSearch()).config, fetch)).ok).toBe(true)
    expect((await probeSearch({ apiKey: 'tvly-key', baseUrl: await getClosedPortUrl() }, fetch)).text.en).toContain(
      'connection was refused',
    )
  })

  test('canceling the task aborts the search request', async () => {
    const search = await startFakeSearch(() => new Promise(() => {}))
    const agent = await hostResearcher({ search })
    const { result } = await agent.rpc('message/send', {
      message: createUserMessage('tasks'),
      configuration: { blocking: false },
    })
    await expect.poll(() => search.requests.length).toBe(1)
    expect((await agent.rpc('tasks/cancel', { id: result.id })).result.status.state).toBe('canceled')
    await search.requests[0].closed
  })
})

describe('with a model and no key', () => {
  test('it summarises the library', async () => {
    const model = await startFakeModel()
    const text = getTaskText(await (await hostResearcher({ model })).send('What is an Agent Card?'))
    expect(model.requests[0].body.messages[1].content).toContain('An Agent Card is a JSON document')
    expect(text).toMatch(/No web search was made[^]*summary.*\[1\][^]*1\. The Agent Card/)
  })

  test("with no matching note, the answer is marked as the model's own knowledge and has no links", async () => {
    const model = await startFakeModel(() => 'Feed it daily [1], says [a baker](https://bread.example).')
    const text = getTaskText(await (await hostResearcher({ model })).send('sourdough starters'))
    expect(text).toMatch(/model's own knowledge.*\n\nFeed it daily, says a baker\.$/)
  })

  test('a summary that cites nothing is marked', async () => {
    const task = await (
      await hostResearcher({ model: await startFakeModel(() => 'Cards are nice.') })
    ).send('Agent Card')
    expect(getTaskText(task)).toContain('The model cited none of the sources')
  })

  test('a model error fails the task, with no fallback to quotations', async () => {
    const model = await startFakeModel(() => ({ status: 401, json: { error: { message: 'no' } } }))
    const task = await (await hostResearcher({ model })).send('What is an Agent Card?')
    expect([task.status.state, getTaskText(task)]).toEqual(['failed', expect.stringContaining('rejected the API key')])
  })
})
