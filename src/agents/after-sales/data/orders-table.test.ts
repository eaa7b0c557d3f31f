import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { readTable } from '../../../core/common/table/read-table'
import { formatDayNumber, parseDate } from './dates'
import { parseOrders } from './orders-table'
import { parsePolicy } from './policy'

const [TODAY] = parseDate('2026-03-20')

async function readOrders(text, fileName = 'orders.csv') {
  return [...parseOrders(await readTable(Buffer.from(text), fileName), TODAY).values()]
}
const readDelivery = async (cell) =>
  (await readOrders(`id,product,delivery date\n1,Sofa,"${cell}"`))[0].deliveredDaysAgo

test.each([
  '2026-03-14',
  '2026/3/14',
  '2026.3.14',
  '2026年3月14日',
  '２０２６－０３－１４',
  '20260314',
  '2026/3/14 9:30',
  '2026-03-14T23:59:59',
  '3/14/2026 12:00:00 AM',
  '14/03/2026',
  '14.03.2026',
  '14-Mar-26',
  '14th March 2026',
  'March 14, 2026',
  '6 days ago',
  '6天前',
])('the delivery date "%s" is 6 days before 2026-03-20', async (cell) => expect(await readDelivery(cell)).toBe(6))

test.each(['', '-', 'Not yet', 'N/A', '未签收'])('the delivery date "%s" means no delivery', async (cell) =>
  expect(await readDelivery(cell)).toBeNull(),
)

test('a date with slashes is its own day, or else one of two candidates', async () => {
  await fc.assert(
    fc.property(fc.integer({ min: 0, max: 40_000 }), fc.boolean(), (dayNumber, isDayFirst) => {
      const isoDate = formatDayNumber(dayNumber)
      const [year, month, day] = isoDate.split('-').map(Number)
      const candidates = parseDate(isDayFirst ? `${day}/${month}/${year}` : `${month}/${day}/${year}`)
      expect(parseDate(isoDate)).toEqual([dayNumber])
      expect(candidates).toContain(dayNumber)
      expect(candidates).toHaveLength(day > 12 || day === month ? 1 : 2)
    }),
  )
})

test('Chinese column names and values are read, and other columns are ignored', async () => {
  expect(
    await readOrders('编号,订单号,商品名称,电话,签收日期,保修,备注\n1,007,咖啡机,138,2026/3/20,2026/3/19,急'),
  ).toEqual([
    { id: '007', product: { en: '咖啡机', zh: '咖啡机' }, deliveredDaysAgo: 0, warranty: 'expired', buyerNote: '急' },
  ])
})

test('a JSON order may have a numeric id, one product name and no warranty', async () => {
  const text = '[{"id": 12345678901234567890, "product": {"en": "Sofa"}, "deliveredDaysAgo": null}]'
  expect(await readOrders(text, 'orders.json')).toEqual([
    { id: '12345678901234567890', product: { en: 'Sofa', zh: 'Sofa' }, deliveredDaysAgo: null },
  ])
})

test.each([
  [
    '2,Sofa,01/02/2026',
    'The date "01/02/2026" is ambiguous. Write it with the year first, as 2026-02-01 or 2026-01-02.',
  ],
  ['2,Sofa,2026-02-30', '"2026-02-30" is not a delivery date.'],
  ['2,Sofa,3/14/26', '"3/14/26" is not a delivery date.'],
  ['2,Sofa,3月14日', '"3月14日" is not a delivery date.'],
  ['2,Sofa,46095', '"46095" is not a delivery date.'],
  ['2,Sofa,2026-03-21', 'The delivery date "2026-03-21" is in the future.'],
  ['2,Sofa,,-3', '"-3" is not a number of days since delivery.'],
  ['2,Sofa,,1.000', '"1.000" is not a number of days since delivery.'],
  ['2,Sofa,,46095', '"46095" is not a number of days since delivery.'],
  ['2,Sofa,,3,maybe', 'The warranty "maybe" must be active'],
  ['2,,,3', 'The product name is empty.'],
  [',Sofa,,3', 'The order number is empty.'],
  ['<2>,Sofa,,3', 'The order number "<2>" must have'],
  ['a 1,Sofa,,3', 'The order number "a 1" was used earlier'],
])('the row "%s" is reported with its number', async (row, expected) => {
  const text = `id,product,delivered,delivered days ago,warranty\nA-1,Desk,,1\n\n${row}`
  await expect(readOrders(text)).rejects.toThrow(`orders.csv, row 4: ${expected}`)
})

test('a table with no delivery column is rejected, with the names of its columns', async () => {
  await expect(readOrders('id,product,date\n1,Sofa,2026-01-01')).rejects.toThrow(
    'needs a column named "delivery date" or "delivered days ago". Its columns are: id, product, date.',
  )
})

test('a policy with one text has it in both languages, with the number of days filled in', () => {
  expect(parsePolicy('{"exchangeDays": 7, "text": "{exchangeDays} 天内可换"}', 'policy.json')).toEqual({
    fictional: false,
    exchangeDays: 7,
    text: { en: '7 天内可换', zh: '7 天内可换' },
  })
})

test.each([
  ['{"exchangeDays": 7, "text": "Within 30 days."}', '"exchangeDays" is 7, but "text" says 30 days'],
  ['{"exchangeDays": 7, "text": {"en": "Within 7 days.", "zh": "30天内"}}', '"text" says 30 days'],
  ['{"exchangeDays": -1, "text": "a"}', '"exchangeDays" must be at least 0'],
  ['{"exchangeDays": 7}', '"text"'],
])('the policy %s is rejected', (text, expected) => expect(() => parsePolicy(text, 'policy.json')).toThrow(expected))
