import { describe, expect, test } from 'vitest'
import { createTempDirectory } from '../../../tests/support/cli'
import { startFakeModel } from '../../../tests/support/fake-model'
import { getClosedPortUrl } from '../../../tests/support/json-server'
import { hostAgent, createUserMessage } from '../../../tests/support/hosted-agent'
import { getResumeIds, getTaskText } from '../../../tests/support/tasks'
import { afterSales, afterSalesExamples } from '../after-sales/after-sales'
import { createCustomerService } from './customer-service'

const [chineseQuestion, englishQuestion] = afterSalesExamples

async function hostBothAgents({ model, answer = afterSales.answer, url } = {}) {
  const afterSalesAgent = await hostAgent({ ...afterSales, answer })
  const definition = createCustomerService({ getAfterSalesUrl: () => url ?? afterSalesAgent.origin })
  const customerService = await hostAgent(definition, { getModelConfig: () => model?.config })
  async function postChat(body) {
    const response = await fetch(`${customerService.origin}/chat`, { method: 'POST', body: JSON.stringify(body) })
    return { status: response.status, ...(await response.json()) }
  }
  const listAfterSalesTaskStates = async () =>
    (await afterSalesAgent.rpc('ListTasks', {}, { 'A2A-Version': '1.0' })).result.tasks.map(
      ({ status }) => status.state,
    )
  return { customerService, afterSalesAgent, postChat, listAfterSalesTaskStates }
}

const createDelegatingReply = (modelText) => (body) =>
  body.messages.at(-1).role === 'tool'
    ? modelText
    : {
        calls: [
          ['consultAfterSales', { question: 'A1002' }],
          ['consultAfterSales', {}],
        ],
      }

test('customer service delegates over A2A and returns the complete answer', async () => {
  const { customerService } = await hostBothAgents()
  expect(getTaskText(await customerService.send(chineseQuestion))).toMatch(
    /我咨询了售后服务[^]*蓝牙耳机[^]*可以申请换货[^]*客服未使用模型/,
  )
})

test('a greeting is not delegated to after-sales', async () => {
  const { customerService, listAfterSalesTaskStates } = await hostBothAgents()
  expect(getTaskText(await customerService.send('Hello there'))).toContain('Tell me your order number')
  expect(await listAfterSalesTaskStates()).toEqual([])
})

test.each([
  ['Do you sell headphones?', /^I have no product catalogue/],
  ['键盘多少钱', /^我查不到商品目录/],
  ['When do you open?', /^I have no information on the shop’s hours/],
  ['Who are you?', /^I am an automated agent/],
  ['Hi, is this lamp dimmable?', /^I have no information on that/],
  ['台灯有什么颜色', /^这方面我没有相关信息/],
])('"%s" is about no order, so it is answered without after-sales', async (question, expected) => {
  const { customerService, listAfterSalesTaskStates } = await hostBothAgents()
  const task = await customerService.send(question)
  expect([task.status.state, getTaskText(task)]).toEqual(['completed', expect.stringMatching(expected)])
  expect(await listAfterSalesTaskStates()).toEqual([])
})

test.each([
  ['How long is the warranty?', 'completed', /warranty’s terms/],
  ['可以退款吗', 'completed', /只涉及换货/],
  ['Where is my order?', 'input-required', /order number/],
  ['How much is a repair for my lamp?', 'input-required', /order number/],
])('"%s" is delegated, and the task is %s', async (question, state, expected) => {
  const task = await (await hostBothAgents()).customerService.send(question)
  expect([task.status.state, getTaskText(task)]).toEqual([state, expect.stringMatching(expected)])
})

test('a question about the shop is answered while the order number is awaited, and the complaint is kept', async () => {
  const { customerService } = await hostBothAgents()
  const resumeIds = getResumeIds(await customerService.send('My earphones are broken'))
  expect(getTaskText(await customerService.send('Do you sell kettles?', resumeIds))).toMatch(/catalogue.*order number/)
  expect(getTaskText(await customerService.send('A1001', resumeIds))).toContain('You can apply')
})

test('a question from after-sales is forwarded, and the reply resumes the same remote task', async () => {
  const { customerService, listAfterSalesTaskStates } = await hostBothAgents()
  const waiting = await customerService.send('耳机有一边没声音，还能换吗？')
  expect([waiting.status.state, getTaskText(waiting)]).toEqual(['input-required', expect.stringContaining('订单号')])
  expect(getTaskText(await customerService.send('A1001', getResumeIds(waiting)))).toMatch(/我咨询了[^]*可以申请换货/)
  expect(await listAfterSalesTaskStates()).toEqual(['TASK_STATE_COMPLETED'])
})

describe('cancellation propagates', () => {
  test('to a waiting after-sales task', async () => {
    const { customerService, listAfterSalesTaskStates } = await hostBothAgents()
    await customerService.rpc('tasks/cancel', { id: (await customerService.send('My earphones are broken')).id })
    expect(await listAfterSalesTaskStates()).toEqual(['TASK_STATE_CANCELED'])
  })

  test('to a working after-sales task', async () => {
    async function* answer() {
      yield { kind: 'progress' }
      await new Promise(() => {})
    }
    const { customerService, listAfterSalesTaskStates } = await hostBothAgents({ answer })
    const { result } = await customerService.rpc('message/send', {
      message: createUserMessage(englishQuestion),
      configuration: { blocking: false },
    })
    await expect.poll(listAfterSalesTaskStates).toEqual(['TASK_STATE_WORKING'])
    await customerService.rpc('tasks/cancel', { id: result.id })
    await expect.poll(listAfterSalesTaskStates).toEqual(['TASK_STATE_CANCELED'])
  })
})

test.each([
  ['is unreachable', async () => ({ url: await getClosedPortUrl() })],
  ['returns no output', () => ({ answer: async function* () {} })],
  [
    'rejects the task',
    () => ({
      answer: async function* () {
        yield { kind: 'reject', text: 'Closed today.' }
      },
    }),
  ],
])(
  'when after-sales %s, the task fails with “cannot verify”, regardless of the model’s text',
  async (_, getFaultOptions) => {
    const { customerService, postChat } = await hostBothAgents({
      ...(await getFaultOptions()),
      model: await startFakeModel(createDelegatingReply('All fine, you can apply.')),
    })
    const task = await customerService.send(englishQuestion)
    expect(getTaskText(task)).toMatch(/^Sorry, I cannot verify this just now.* Cause: .+$/)
    expect([task.status.state, task.artifacts]).toEqual(['failed', undefined])
    expect(await postChat({ message: englishQuestion })).toMatchObject({
      status: 200,
      state: 'failed',
      answer: getTaskText(task),
    })
  },
)

test.each([
  ['zh-CN', englishQuestion, /^抱歉.*工具 findOrder 调用失败。无法读取/],
  ['en-US,en;q=0.9', chineseQuestion, /^Sorry.*The tool findOrder failed/],
  ['*', chineseQuestion, /^抱歉.*工具 findOrder 调用失败/],
])('with Accept-Language %s, a tool\'s error for "%s" matches %s', async (language, question, expected) => {
  const { origin } = await hostAgent(afterSales, { resourcesDir: createTempDirectory() })
  const customerService = await hostAgent(createCustomerService({ getAfterSalesUrl: () => origin }))
  const params = { message: createUserMessage(question) }
  const { result } = await customerService.rpc('message/send', params, { 'Accept-Language': language })
  expect(getTaskText(result)).toMatch(expected)
})

describe('with a model', () => {
  test("after-sales receives the original message once, and the model's introduction is shown", async () => {
    const { customerService, listAfterSalesTaskStates } = await hostBothAgents({
      model: await startFakeModel(createDelegatingReply('Sorry about that. You can apply for an exchange.')),
    })
    expect(getTaskText(await customerService.send(englishQuestion))).toMatch(
      /^Sorry about that\.[^]*Order A1001: Bluetooth earphones/,
    )
    expect(await listAfterSalesTaskStates()).toHaveLength(1)
  })

  test.each([
    ['ignores its tool', () => 'Your laptop is fine.'],
    ['claims a refund', createDelegatingReply('I have refunded your laptop.')],
  ])('the text of a model that %s is discarded', async (_, reply) => {
    const text = getTaskText(
      await (await hostBothAgents({ model: await startFakeModel(reply) })).customerService.send(englishQuestion),
    )
    expect(text).toContain('Order A1001: Bluetooth earphones')
    expect(text).not.toContain('laptop')
  })
})

describe('POST /chat', () => {
  test.each([[{}], [{ message: ' \n' }], [{ message: 7 }], ['text']])('responds to %j with 400', async (body) => {
    expect(await (await hostBothAgents()).postChat(body)).toMatchObject({
      status: 400,
      error: expect.stringContaining('"message"'),
    })
  })

  test('responds with 502 when the model fails', async () => {
    const { postChat } = await hostBothAgents({
      model: await startFakeModel(() => ({ status: 500, json: { error: 'model overloaded' } })),
    })
    expect(await postChat({ message: englishQuestion })).toMatchObject({
      status: 502,
      error: expect.stringContaining('model overloaded'),
    })
  })

  test('answers a follow-up that has the contextId of its earlier answer', async () => {
    const { postChat } = await hostBothAgents()
    const { contextId } = await postChat({ message: englishQuestion })
    expect((await postChat({ message: 'Is it under warranty?', contextId })).answer).toContain('still active')
  })

  test("does not continue a context that another of Baton's conversations created", async () => {
    const { postChat, afterSalesAgent } = await hostBothAgents()
    const { contextId } = await afterSalesAgent.send(englishQuestion)
    expect((await postChat({ message: 'Is it under warranty?', contextId })).answer).toContain(
      'What is your order number',
    )
  })

  test('returns a follow-up question and accepts its reply', async () => {
    const { postChat } = await hostBothAgents()
    const waiting = await postChat({ message: '耳机坏了' })
    expect(waiting).toMatchObject({ status: 200, state: 'input-required' })
    expect(await postChat({ ...waiting, message: 'A1001' })).toMatchObject({
      state: 'completed',
      answer: expect.stringContaining('可以申请换货'),
    })
  })
})
