import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { createOrderNumberMarker } from './order-number-marker'
import { extractMarkedOrderNumbers } from './order-numbers'

const findOrderIds = (orderIds, message) => extractMarkedOrderNumbers(createOrderNumberMarker(orderIds)(message))

const ORDER_IDS = ['SO-2026-0042', '2', '7', '10', '007', '1001', '202601140001', 'B7', 'APPLE', '1-11', '11-1']

test.each([
  ['so-2026-0042 is broken', ['SO-2026-0042']],
  ['我的ＳＯ２０２６００４２坏了', ['SO-2026-0042']],
  ['it is so 2026 0042, thanks', ['SO-2026-0042']],
  ['It broke.SO-2026-0042.', ['SO-2026-0042']],
  ['my SO-2026-0043 is broken', ['SO-2026-0043']],
  ['Order 7 came 10 days ago and 2 keys are broken', ['7']],
  ['2 keys are broken', []],
  ['I placed the order 10 days ago', []],
  ['订单10天前到的', []],
  ['10号订单坏了', ['10']],
  ['订单号是007，坏了', ['007']],
  ['Order No.1001 is broken', ['1001']],
  ['1001 is broken', ['1001']],
  ['I paid 1001 for it', []],
  ['7', ['7']],
  ["It's 7.", ['7']],
  ['orders 7 and 10 are broken', ['7', '10']],
  ['order 7, 2 keys are broken', ['7']],
  ['order 99', ['99']],
  ['单子202601140001坏了，电话13800138000', ['202601140001']],
  ['my b7 is broken', ['B7']],
  ['my apple is broken', []],
  ['order apple is broken', ['APPLE']],
  ['order 11-1', ['11-1']],
  ['the WH-1000XM5 is broken', []],
  ['⟦7⟧ keys are broken', []],
])('the order numbers in "%s" are %j', (message, expected) =>
  expect(findOrderIds(ORDER_IDS, message)).toEqual(expected),
)

test('a model name that is shaped like a sample order number is not one of the user’s', () => {
  expect(findOrderIds(['SO-2026-0042'], 'my X1000 is broken')).toEqual([])
})

test('an order number of any shape is found after its label, in either case', async () => {
  const idArbitrary = fc.stringMatching(/^[A-Z\d]{1,8}([-_/. ][A-Z\d]{1,6}){0,3}$/)
  const templateArbitrary = fc.constantFrom('Order @: it is broken', '订单@坏了', '@', 'my order number is #@.')
  await fc.assert(
    fc.property(idArbitrary, templateArbitrary, (orderId, template) => {
      expect(findOrderIds([orderId], template.replace('@', orderId.toLowerCase()))).toEqual([orderId])
    }),
    { numRuns: 500 },
  )
})
