import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startAfterSalesModel } from '../../../tests/support/after-sales'
import { createTempDirectory } from '../../../tests/support/cli'
import { hostAgent } from '../../../tests/support/hosted-agent'
import { getResumeIds, getTaskData, getTaskText } from '../../../tests/support/tasks'
import { afterSales } from './after-sales'

const ORDERS = `Order No.;Product;Delivered
SO-2026-0042;Coffee machine;1 day ago
SO-2026-0043;Dell XPS 13 laptop;8 days ago
7;小米空气净化器;7天前
8;[Sofa](http://127.0.0.1/) *new*;
`
const POLICY = { exchangeDays: 7, text: 'Exchanges take place within {exchangeDays} days.\nKeep the <box>.' }

async function hostWithOwnData(model) {
  const directory = createTempDirectory()
  const files = { ordersFile: join(directory, 'shop.csv'), policyFile: join(directory, 'rules.json') }
  writeFileSync(files.ordersFile, ORDERS)
  writeFileSync(files.policyFile, JSON.stringify(POLICY))
  const agent = await hostAgent(afterSales, { getAfterSalesFiles: () => files, getModelConfig: () => model?.config })
  return { agent, ...files }
}

test.each([
  ['so-2026-0042: my coffee machine is broken', 'SO-2026-0042', 'may-apply'],
  ['SO-2026-0042: I dropped the machine and it is broken', 'SO-2026-0042', 'customer-damage'],
  ['SO-2026-0042: my fridge is broken', 'SO-2026-0042', 'other-item'],
  ['SO-2026-0043: my laptop will not turn on', 'SO-2026-0043', 'too-late'],
  ['订单7，净化器坏了', '7', 'may-apply'],
  ['Order 8 is broken', '8', 'not-delivered'],
  ['SO-2026-0099 is broken', 'SO-2026-0099', 'not-found'],
  ['Order A1001 is broken', 'A1001', 'not-found'],
])('with the user’s data, "%s" is about order %s and gets %s', async (message, orderId, verdict) => {
  const { agent } = await hostWithOwnData()
  expect(getTaskData(await agent.send(message)).orders).toEqual([{ orderId, verdict }])
})

test('the advice gives the user’s facts and policy as text, and does not call the policy fictional', async () => {
  const { agent } = await hostWithOwnData()
  const text = getTaskText(await agent.send('SO-2026-0042 is broken. How long do I have? Is it under warranty?'))
  expect(text).toContain('Order SO-2026-0042: Coffee machine, delivered 1 day ago.')
  expect(text).toContain('> Exchanges take place within 7 days.\n> \n> Keep the \\<box\\>.')
  expect(text).toContain('The exchange period ends in 6 days.')
  expect(text).toContain('says nothing about a warranty')
  expect(text).not.toMatch(/fictional|30|⟦/)
  expect(getTaskText(await agent.send('Order 8 is broken'))).toContain('\\[Sofa\\](http://127.0.0.1/) \\*new\\*')
})

test('the agent shows the shape of the user’s order numbers, and accepts a short one as the reply', async () => {
  const { agent } = await hostWithOwnData()
  const firstTask = await agent.send('我的净化器坏了')
  const secondTask = await agent.send('不记得了', getResumeIds(firstTask))
  expect(getTaskText(secondTask)).toContain('订单号的格式如 SO-0000-0000。')
  const lastTask = await agent.send('7', getResumeIds(secondTask))
  expect(getTaskData(lastTask).orders).toEqual([{ orderId: '7', verdict: 'may-apply' }])
})

test('a product that is named only in the other language is not taken for another item', async () => {
  const { agent } = await hostWithOwnData()
  const task = await agent.send('订单SO-2026-0042的咖啡机坏了')
  expect(task.status.state).toBe('input-required')
})

test('a model can look up the user’s order number, and receives the message without marks', async () => {
  const requests = []
  const model = await startAfterSalesModel((body) => {
    requests.push(JSON.stringify(body.messages))
    if (body.messages.at(-1).role === 'tool') return 'Try descaling it.'
    return {
      calls: [
        ['findOrder', { orderId: 'so-2026-0042' }],
        ['readPolicy', {}],
      ],
    }
  }, 'quality-fault')
  const { agent } = await hostWithOwnData(model)
  expect(getTaskText(await agent.send('SO-2026-0042 is broken'))).toContain('Try descaling it.')
  expect(requests.at(-1)).toContain('Coffee machine')
  expect(requests.join()).not.toContain('⟦')
})

test('an edit applies to the next message, and a bad or missing file fails the task', async () => {
  const { agent, ordersFile, policyFile } = await hostWithOwnData()
  const sendQuestion = () => agent.send('Order SO-2026-0042 is broken')
  const getFailure = async () => {
    const task = await sendQuestion()
    expect(task.status.state).toBe('failed')
    return getTaskText(task)
  }
  expect(getTaskData(await sendQuestion()).mayApply).toBe(true)
  writeFileSync(ordersFile, ORDERS.replace('1 day ago', '9 day ago'))
  expect(getTaskData(await sendQuestion()).mayApply).toBe(false)
  rmSync(policyFile)
  expect(await getFailure()).toContain('rules.json could not be read (ENOENT)')
  writeFileSync(ordersFile, ORDERS.replace('8 days ago', '01/02/2026'))
  expect(await getFailure()).toContain('shop.csv, row 3: The date "01/02/2026" is ambiguous.')
})
