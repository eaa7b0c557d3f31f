// A follow-up in the same context gets an answer to its own question.
import { describe, expect, test } from 'vitest'
import { afterSales } from '../../src/agents/after-sales/after-sales'
import { createCustomerService } from '../../src/agents/customer-service/customer-service'
import { startAfterSalesModel } from '../support/after-sales'
import { createTempDirectory } from '../support/cli'
import { hostAgent } from '../support/hosted-agent'
import { getResumeIds, getTaskText } from '../support/tasks'

const FAULT_REPORT = 'Order A1001: one earphone has no sound.'

/** Hosts both agents. `send` continues one conversation with `agentId`, and returns the text of the response. */
async function startConversation(agentId, hasModel = false) {
  const model = hasModel ? await startAfterSalesModel(() => 'Try a reset first.') : undefined
  const overrides = {
    dataDir: createTempDirectory(),
    getModelConfig: () => model?.config,
    locateAgent: async (id) => ({ id, url: agents[id].origin }),
  }
  const startAgents = async () => ({
    'after-sales': await hostAgent(afterSales, overrides),
    'customer-service': await hostAgent(createCustomerService(), overrides),
  })
  let agents = await startAgents()
  let task
  return {
    async send(text) {
      const ids = task?.status.state === 'input-required' ? getResumeIds(task) : { contextId: task?.contextId }
      task = await agents[agentId].send(text, ids)
      return getTaskText(task)
    },
    sendInNewContext: async (text) => getTaskText(await agents[agentId].send(text)),
    async restart() {
      for (const agent of Object.values(agents)) await agent.stop()
      agents = await startAgents()
    },
  }
}

describe.each([
  ['after-sales', false],
  ['after-sales', true],
  ['customer-service', false],
  ['customer-service', true],
])('%s, with a model: %s', (agentId, hasModel) => {
  test('answers each follow-up, also after a restart', async () => {
    const { send, restart, sendInNewContext } = await startConversation(agentId, hasModel)
    expect(await send(FAULT_REPORT)).toContain('You can apply')
    expect(await send('Can I get a refund instead?')).toMatch(/says nothing about refunds[^]*A1001/)
    expect(await send('thanks')).toMatch(/^You are welcome/)
    await restart()
    expect(await send('那保修还有吗？')).toMatch(/仍在保修期内[^]*A1001/)
    const newOrderAnswer = await send('and for A1003?')
    expect(newOrderAnswer).toMatch(/warranty on this order has not started[^]*A1003/)
    expect(newOrderAnswer).not.toContain('A1001')
    expect(await sendInNewContext('Can I get a refund instead?')).toContain('What is your order number')
  })

  test('returns to an earlier order by its product or its number, also after a restart', async () => {
    const { send, restart } = await startConversation(agentId, hasModel)
    await send(FAULT_REPORT)
    expect(await send('and my keyboard A1002 types double letters')).toContain('period has passed')
    await restart()
    expect(await send('forget about the keyboard, what do I need to send for the earbuds?')).toMatch(
      /You can apply[^]*A1001/,
    )
    expect(await send('键盘还在保修吗')).toMatch(/仍在保修期内[^]*A1002/)
    expect(await send('Can I still exchange A1001?')).toMatch(/You can apply[^]*A1001/)
  })

  test('answers a question about a delivery or about staff in the first message', async () => {
    const { send, sendInNewContext } = await startConversation(agentId, hasModel)
    expect(await send('我的手表怎么还没到')).toContain('订单号是多少')
    expect(await send('A1003')).toContain('无法查询物流')
    expect(await sendInNewContext('I want to speak to a manager')).toContain('cannot transfer you')
  })

  test("does not apply one order's fault to the next order", async () => {
    const { send } = await startConversation(agentId, hasModel)
    await send(FAULT_REPORT)
    expect(await send('and for A1005?')).toContain('What is wrong with the item')
    expect(await send('It flickers')).toMatch(/Desk lamp[^]*You can apply/)
  })
})

test.each([
  [[FAULT_REPORT, 'and for A1003?'], /A1003[^]*exchange period has not begun/],
  [[FAULT_REPORT, 'How long do I have?'], /^The exchange period ends in 20 days/],
  [['A1005 flickers', '还剩几天？'], /^今天是换货期限的最后一天/],
  [[FAULT_REPORT, 'How do I apply?'], /^You can apply.*send staff the order number/],
  [[FAULT_REPORT, 'Who pays the postage?'], /^The policy does not say what an exchange costs/],
  [['A1004 leaks', 'Can it be repaired?'], /^The policy does not give the terms for repairs/],
  [['A1002 is broken', 'why not?'], /^The exchange period has passed/],
  [[FAULT_REPORT, 'Is it waterproof?'], /^I have no answer to that/],
  [[FAULT_REPORT, 'Do you sell gift cards?'], /^I have no product catalogue/],
  [[FAULT_REPORT, 'Actually I dropped them'], /damage from an accident/],
  [[FAULT_REPORT, 'It works now'], /nothing to apply for/],
  [['A1005 一闪一闪的', '算了不换了', '我又想了想，还是换吧'], /您可以申请换货/],
  [[FAULT_REPORT, 'never mind', 'Actually I do want the exchange'], /You can apply/],
  [[FAULT_REPORT, 'never mind', 'I do not want an exchange'], /nothing to apply for/],
  [[FAULT_REPORT, 'never mind, it works now', 'I want an exchange'], /nothing to apply for/],
  [['A1004 水壶漏水', '为什么不能换？'], /^已超过换货期限/],
  [['A1004 leaks', "Why can't I exchange it?"], /^The exchange period has passed/],
  [['What did I order in A1002?'], /^This order has one item: Mechanical keyboard/],
  [['A1003 能取消订单吗'], /^我无法取消或修改订单/],
  [[FAULT_REPORT, '需要把包装盒也寄回去吗'], /^这条政策没有说明换货的费用、寄送地址/],
  [['A1001 I left them in my jeans on laundry day, now no sound'], /damage from an accident/],
  [['A1001 my kid flushed one and the other is silent'], /damage from an accident/],
  [['A1001 I wore them surfing and they died'], /damage from an accident/],
  [['A1001 my wife tested them, and the left one is silent'], /You can apply/],
  [[FAULT_REPORT, 'A1005 works fine', 'A1001?'], /^You can apply/],
  [['A1001 I lost the left earbud'], /You describe a loss/],
  [['A1001 耳机丢了一只，能换吗'], /您描述的是丢失/],
  [['A1001 has no sound, and I lost the receipt'], /You can apply/],
  [['A1001 I hate the sound, way too much bass'], /does not apply/],
  [['A1001 the battery is gone in twenty minutes'], /You can apply/],
  [['A1001 works fine', 'Now the left one is dead'], /You can apply/],
  [['A1001 我摔坏了', '现在没声音，能换吗'], /意外或使用不当/],
  [['A1010 has no sound', 'Sorry, A1001'], /Bluetooth earphones[^]*You can apply/],
  [['A1001, the lamp flickers', 'Sorry, A1005'], /Desk lamp[^]*You can apply/],
  [['Is my warranty still valid?', 'A1004'], /^The warranty on this order has expired/],
  [['A1001 is broken. Can I get a refund?'], /You can apply[^]*says nothing about refunds/],
])('after-sales answers the last of %j', async (messages, expected) => {
  const { send } = await startConversation('after-sales')
  let answer
  for (const message of messages) answer = await send(message)
  expect(answer).toMatch(expected)
})
