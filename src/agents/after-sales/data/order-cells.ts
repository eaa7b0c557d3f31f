// Converts the cells of an orders table to the fields of an order. An error does not name the row; the caller adds it.
import { tryParseJson } from '../../../core/common/json'
import type { LocalizedText } from '../../../core/common/localized-text'
import { localizedTextSchema } from '../../../core/common/localized-text-schema'
import { createInvalidProblem } from '../../../core/common/problem'
import { getColumnKey } from '../../../core/common/table/table'
import { normalizeText } from '../text/normalize'
import { isValidOrderId } from '../text/order-numbers'
import type { Order } from './tool-schemas'
import { formatDayNumber, parseDate } from './dates'

/** A larger count is probably a spreadsheet's serial number for a date. */
const MAX_DAY_COUNT = 20_000
const DAY_COUNT_PATTERN = /^(\d+)(?:[.,]0{1,2})? ?(days?(?: ago)?|天前?)?$/i

const productNamesSchema = localizedTextSchema.partial()

const createWordSet = (words: string): Set<string> => new Set(words.split(',').map(getColumnKey))

/** The first word is an empty cell, which also matches a dash. */
const NO_VALUE_WORDS = createWordSet(', —, –, /, n/a, na, null, none, 无')
const NOT_DELIVERED_WORDS = createWordSet(
  'no, not yet, not delivered, not yet delivered, undelivered, pending, in transit, 否, 未签收, 尚未签收, 未收货, 未送达, 未发货, 运输中',
)
const wordsByWarranty: [Order['warranty'], Set<string>][] = [
  ['active', createWordSet('active, valid, yes, y, true, in warranty, 是, 有效, 在保, 保修中, 保修有效, 保修期内')],
  ['expired', createWordSet('expired, no, n, false, out of warranty, 否, 过期, 已过期, 过保, 已过保, 已过保修期')],
  ['not-started', createWordSet('not started, 未开始, 尚未开始, 未生效, 保修尚未开始')],
]

const hasNoValue = (cell: string): boolean => NO_VALUE_WORDS.has(getColumnKey(cell))

export function parseOrderId(cell: string): string {
  const orderId = normalizeText(cell).replace(/^# ?/, '')
  if (isValidOrderId(orderId)) return orderId
  if (!cell) throw createInvalidProblem('The order number is empty.', '订单号为空。')
  throw createInvalidProblem(
    `The order number "${cell}" must have at most 64 Latin letters and digits, which - _ / . or a space may separate.`,
    `订单号“${cell}”只能由英文字母和数字组成（最多 64 个字符），中间可以用 - _ / . 或空格分隔。`,
  )
}

/** `nameCell` is one name, or `{"en": …, "zh": …}` from a JSON file. A product with one name has it in both languages. */
export function parseProduct(nameCell: string, englishCell: string, chineseCell: string): LocalizedText {
  const jsonNames = nameCell.startsWith('{') ? productNamesSchema.safeParse(tryParseJson(nameCell)).data : undefined
  const names = jsonNames ?? { en: nameCell, zh: nameCell }
  const en = englishCell || names.en
  const zh = chineseCell || names.zh
  const anyName = en || zh
  if (!anyName) throw createInvalidProblem('The product name is empty.', '商品名称为空。')
  return { en: en || anyName, zh: zh || anyName }
}

/** Returns undefined if `cell` is not a date, and throws if it is ambiguous. */
function parseDayNumber(cell: string): number | undefined {
  const dayNumbers = parseDate(cell)
  if (dayNumbers.length < 2) return dayNumbers[0]
  const [first, second] = dayNumbers.map(formatDayNumber)
  throw createInvalidProblem(
    `The date "${cell}" is ambiguous. Write it with the year first, as ${first} or ${second}.`,
    `日期“${cell}”有歧义。请把年份写在前面：${first} 或 ${second}。`,
  )
}

/** Returns the days since the delivery date in `cell`, or null if there has been no delivery. */
export function parseDeliveryDate(cell: string, todayNumber: number): number | null {
  if (hasNoValue(cell) || NOT_DELIVERED_WORDS.has(getColumnKey(cell))) return null
  const hasDayUnit = DAY_COUNT_PATTERN.exec(cell)?.[2] !== undefined
  if (hasDayUnit) return parseDayCount(cell)
  const dayNumber = parseDayNumber(cell)
  if (dayNumber === undefined)
    throw createInvalidProblem(
      `"${cell}" is not a delivery date. Write it as ${formatDayNumber(todayNumber)} or "10 days ago", or leave it empty if there has been no delivery.`,
      `“${cell}”不是有效的签收日期。请写成 ${formatDayNumber(todayNumber)} 或“10天前”；尚未签收则留空。`,
    )
  if (dayNumber <= todayNumber) return todayNumber - dayNumber
  throw createInvalidProblem(
    `The delivery date "${cell}" is in the future. Leave it empty until the order is delivered.`,
    `签收日期“${cell}”晚于今天。尚未签收的订单请留空。`,
  )
}

export function parseDayCount(cell: string): number | null {
  if (hasNoValue(cell) || NOT_DELIVERED_WORDS.has(getColumnKey(cell))) return null
  const dayCount = Number(DAY_COUNT_PATTERN.exec(cell.normalize('NFKC'))?.[1])
  if (dayCount <= MAX_DAY_COUNT) return dayCount
  throw createInvalidProblem(
    `"${cell}" is not a number of days since delivery. Write a whole number from 0 to ${MAX_DAY_COUNT}, or put dates in a column named "delivery date".`,
    `“${cell}”不是有效的签收天数。请填写 0 到 ${MAX_DAY_COUNT} 之间的整数；日期请放在名为“签收日期”的列中。`,
  )
}

/** `cell` is a status, or the last day of the warranty. */
export function parseWarranty(cell: string, todayNumber: number): Order['warranty'] {
  if (hasNoValue(cell)) return undefined
  const key = getColumnKey(cell)
  const warranty = wordsByWarranty.find(([, words]) => words.has(key))?.[0]
  if (warranty) return warranty
  const lastDayNumber = parseDayNumber(cell)
  if (lastDayNumber !== undefined) return lastDayNumber >= todayNumber ? 'active' : 'expired'
  throw createInvalidProblem(
    `The warranty "${cell}" must be active, expired, not started, or the date on which it ends.`,
    `保修状态“${cell}”必须是“有效”“已过期”“未开始”或保修截止日期。`,
  )
}
