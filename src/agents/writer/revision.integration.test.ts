import { describe, expect, test } from 'vitest'
import { startFakeModel } from '../../../tests/support/fake-model'
import { hostAgent } from '../../../tests/support/hosted-agent'
import { getResumeIds, getTaskText } from '../../../tests/support/tasks'
import { formatReviewComment } from '../../core/flow/review-comment'
import { researcher } from '../researcher/researcher'
import { writer } from './writer'

const getBody = (draft) => draft.slice(draft.indexOf('\n## '))

/** Returns a Writer, its draft on `topic`, and a function that sends the next message of that context. */
async function startConversation(topic = 'What is an Agent Card?', model = undefined) {
  const research = getTaskText(await (await hostAgent(researcher)).send(topic))
  const agent = await hostAgent(writer, { getModelConfig: () => model?.config })
  const task = await agent.send(research)
  const sendFollowUp = async (text) => getTaskText(await agent.send(text, { contextId: task.contextId }))
  return { agent, task, draft: getTaskText(task), sendFollowUp }
}

describe('with no model', () => {
  test('a short list loses only as many items as needed, and thanks are not a request', async () => {
    const agent = await hostAgent(writer)
    const { contextId } = await agent.send(
      'Notes: We shipped v2. Latency fell by 40%. Logins failed once. We fixed them on Tuesday. Next we will add SSO.',
    )
    expect((await agent.send('thanks!', { contextId })).parts).toMatchObject([{ text: 'You are welcome.' }])
    expect(getTaskText(await agent.send('shorter', { contextId }))).toMatch(
      /^# We shipped v2\n[^]*- Latency fell by 40%.\n- Logins failed once.\s*$/,
    )
  })

  test.each([
    ['What is an Agent Card?', 'Could you make it shorter?', 'Too long, shorten it'],
    ['A2A 流式传输', '太长了，短一点', '再短一点'],
  ])('each request for a shorter draft on "%s" shortens the latest one', async (topic, ...requests) => {
    const { draft, sendFollowUp } = await startConversation(topic)
    let previousDraft = draft
    for (const request of requests) {
      const shorterDraft = await sendFollowUp(request)
      expect(getBody(shorterDraft).length).toBeLessThan(0.75 * getBody(previousDraft).length)
      expect(shorterDraft.split('\n')[0]).toBe(draft.split('\n')[0])
      expect(shorterDraft.match(/^\*.*/gm)).toEqual(draft.match(/^\*.*/gm))
      expect(shorterDraft).toMatch(/\[1\]\n\n## (Sources|来源)\n\n1\. /)
      previousDraft = shorterDraft
    }
  })

  test.each([
    ['Change the title to "Cards and trust"', /^# Cards and trust\n/],
    ['Shorten it and call it Cards and trust', /^# Cards and trust\n/],
    ['短一点，标题改为名片入门', /^# 名片入门\n/],
    ['标题改为名片入门', /^# 名片入门\n/],
    ['use bullet points', /\n- It gives the agent's name.* \[1\]\n/],
    ['add: Reviewed in May.', /## Additional notes\n\nReviewed in May\.\n\n## Sources/],
  ])('the comment "%s" changes the draft', async (comment, expected) => {
    const { agent, draft } = await startConversation()
    expect(getTaskText(await agent.send(draft + formatReviewComment(comment)))).toMatch(expected)
  })

  test('a source that is no longer cited is removed, and the others are renumbered', async () => {
    const { sendFollowUp } = await startConversation('LangGraph vs CrewAI')
    const revised = getBody(await sendFollowUp('Keep only LangGraph'))
    expect(revised).toMatch(/\[1\]\n\n## Sources\n\n1\. LangGraph · `langgraph.md`\n$/)
    expect(revised).not.toMatch(/CrewAI|\[2\]/)
  })

  test('"remove" deletes the sentences on its subject and nothing else', async () => {
    const { draft, sendFollowUp } = await startConversation()
    expect(getBody(await sendFollowUp('Remove the part about signatures'))).toBe(
      getBody(draft).replace(/A signature .*? work\. /, ''),
    )
  })

  test.each([
    ['more formal', 'need a model'],
    ["Don't make it shorter", 'need a model'],
    ['too short', 'need a model'],
    ['翻译成英文', 'need a model'],
    ['remove the part about cats', 'would change nothing'],
    ['keep only cats', 'leave it empty'],
  ])('it asks for another request after "%s", and "OK" returns the draft unchanged', async (comment, reason) => {
    const { agent, draft } = await startConversation()
    const question = await agent.send(draft + formatReviewComment(comment))
    expect(question.status.state).toBe('input-required')
    expect(getTaskText(question)).toContain(`“${comment}”`)
    expect(getTaskText(question)).toContain(reason)
    expect(getTaskText(await agent.send('OK', getResumeIds(question)))).toBe(draft)
  })

  test('the changes that it could make are kept across its question, and the draft has no notice', async () => {
    const { agent, draft } = await startConversation()
    const shorterDraft = getTaskText(await agent.send(draft + formatReviewComment('make it shorter')))
    const question = await agent.send(draft + formatReviewComment('make it shorter and funnier'))
    expect(getTaskText(question)).toMatch(/^Done: “make it shorter”[^]*model for “funnier”/)
    expect(getTaskText(await agent.send('title: Cards', getResumeIds(question)))).toBe(
      shorterDraft.replace('The Agent Card', 'Cards'),
    )
  })

  test.each(['Retro notes. The meeting was too long. We chose Friday.', 'Add tests. The beta opens on Monday.'])(
    'the notes "%s" start a new draft in the same context',
    async (notes) => {
      const { sendFollowUp } = await startConversation()
      expect(await sendFollowUp(notes)).toMatch(new RegExp(`^# ${notes.split('.')[0]}\n(?![^]*Agent Card)`))
    },
  )

  test.each(['Too technical, explain it for a manager', '不够生动'])(
    'the follow-up "%s" does not replace the draft',
    async (comment) => {
      const { agent, task, draft } = await startConversation()
      const question = await agent.send(comment, { contextId: task.contextId })
      expect(getTaskText(question)).toContain('need a model')
      expect(getTaskText(await agent.send('好的', getResumeIds(question)))).toBe(draft)
    },
  )

  test('a referenced task is revised instead of the latest one', async () => {
    const { agent, task, sendFollowUp } = await startConversation()
    await sendFollowUp('Launch notes. The beta opens on Monday.')
    const revised = await agent.send('shorter', { contextId: task.contextId, referenceTaskIds: [task.id] })
    expect(getTaskText(revised)).toMatch(/^# The Agent Card/)
  })

  test('in another context it asks for the text, and then applies the request', async () => {
    const { agent, draft } = await startConversation()
    const question = await agent.send('make it shorter')
    expect([question.status.state, getTaskText(question)]).toEqual([
      'input-required',
      expect.stringContaining('no draft yet'),
    ])
    const revised = getTaskText(await agent.send(draft, getResumeIds(question)))
    expect(getBody(revised).length).toBeLessThan(0.75 * getBody(draft).length)
  })

  test('a draft that exceeds the memory limit is requested again, not revised in part', async () => {
    const agent = await hostAgent(writer)
    const { contextId } = await agent.send(
      Array.from({ length: 1500 }, (_, index) => `Fact ${index} is true.`).join(' '),
    )
    expect(getTaskText(await agent.send('use bullets', { contextId }))).toContain('too long for me to read back')
  })
})

describe('with a model', () => {
  test('a follow-up is sent after the earlier draft, and the revision keeps its sources', async () => {
    const model = await startFakeModel(({ messages }) =>
      messages.length > 2 ? 'Short [1][7].' : '# Cards\n\nLong [1].',
    )
    const { sendFollowUp } = await startConversation('Agent Card', model)
    expect(await sendFollowUp('a warmer tone would be nice')).toMatch(
      /^Short \[1\]\.\n\n## Sources\n\n1\. The Agent Card/,
    )
    expect(model.requests[1].body.messages.slice(-2)).toEqual([
      { role: 'assistant', content: expect.stringContaining('Long [1].') },
      { role: 'user', content: 'a warmer tone would be nice' },
    ])
  })

  test('a draft on a new topic does not list the earlier sources', async () => {
    const model = await startFakeModel(({ messages }) => (messages.length > 2 ? '# Cats' : '# Cards\n\nLong [1].'))
    expect(await (await startConversation('Agent Card', model)).sendFollowUp('Write about cats')).toBe('# Cats')
  })

  test("a reviewer's comment is the last message of the prompt", async () => {
    const model = await startFakeModel()
    const { agent, draft } = await startConversation('Agent Card', model)
    await agent.send(draft + formatReviewComment('语气再正式些'))
    expect(model.requests[1].body.messages.at(-1)).toEqual({ role: 'user', content: '语气再正式些' })
  })
})
