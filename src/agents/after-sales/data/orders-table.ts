// Reads the orders from a table, whose columns may have any of their usual English or Chinese names.
import { createInvalidProblem, getProblemText } from '../../../core/common/problem'
import { createRowProblem, findColumnIndex, type Table } from '../../../core/common/table/table'
import { getOrderKey } from '../text/order-numbers'
import type { Order } from './tool-schemas'
import { parseDayCount, parseDeliveryDate, parseOrderId, parseProduct, parseWarranty } from './order-cells'

/** In order of precedence, since a table may have both "order number" and an "id" that counts its rows. */
const namesByField = {
  id: 'order id, order number, order no, order no., order #, 订单号, 订单编号, 单号, order, 订单, id, 编号',
  product: 'product, product name, item, item name, 商品, 商品名称, 商品名, 产品, 产品名称, 品名',
  englishProduct: 'product en, product (English), 英文名称',
  chineseProduct: 'product zh, product (Chinese), 中文名称',
  deliveryDate:
    'delivery date, delivered, delivered on, delivered at, delivered date, date delivered, 签收日期, 签收时间, 收货日期, 送达日期',
  dayCount: 'delivered days ago, days since delivery, 签收天数',
  warranty: 'warranty, warranty status, warranty until, warranty end, 保修, 保修状态, 保修截止日期',
  buyerNote: 'buyer note, note, notes, 买家备注, 备注',
}
type Field = keyof typeof namesByField
type ColumnIndexes = Record<Field, number>

const requiredColumns: { fields: Field[]; en: string; zh: string }[] = [
  { fields: ['id'], en: '"order id"', zh: '“订单号”' },
  { fields: ['product', 'englishProduct', 'chineseProduct'], en: '"product"', zh: '“商品”' },
  { fields: ['deliveryDate', 'dayCount'], en: '"delivery date" or "delivered days ago"', zh: '“签收日期”或“签收天数”' },
]

function findColumns(table: Table): ColumnIndexes {
  const indexes = Object.fromEntries(
    Object.entries(namesByField).map(([field, names]) => [field, findColumnIndex(table, ...names.split(', '))]),
  ) as ColumnIndexes
  const missing = requiredColumns.find(({ fields }) => fields.every((field) => indexes[field] < 0))
  if (!missing) return indexes
  throw createInvalidProblem(
    `${table.fileName} needs a column named ${missing.en}. Its columns are: ${table.columns.join(', ')}.`,
    `${table.fileName} 缺少名为${missing.zh}的列。现有的列：${table.columns.join('、')}。`,
  )
}

function parseOrder(cells: string[], columnIndexes: ColumnIndexes, todayNumber: number): Order {
  const getCell = (field: Field): string => cells[columnIndexes[field]] ?? ''
  return {
    id: parseOrderId(getCell('id')),
    product: parseProduct(getCell('product'), getCell('englishProduct'), getCell('chineseProduct')),
    deliveredDaysAgo: parseDeliveryDate(getCell('deliveryDate'), todayNumber) ?? parseDayCount(getCell('dayCount')),
    warranty: parseWarranty(getCell('warranty'), todayNumber),
    buyerNote: getCell('buyerNote') || undefined,
  }
}

/** Returns the orders by `getOrderKey`, in the table's order. `todayNumber` is a day number of `dates.ts`. */
export function parseOrders(table: Table, todayNumber: number): Map<string, Order> {
  const columnIndexes = findColumns(table)
  const orders = new Map<string, Order>()
  for (const { rowNumber, cells } of table.rows) {
    try {
      const order = parseOrder(cells, columnIndexes, todayNumber)
      const key = getOrderKey(order.id)
      if (orders.has(key))
        throw createInvalidProblem(
          `The order number "${order.id}" was used earlier in the file. Each order has one product and its own number.`,
          `订单号“${order.id}”在前面已经出现过。每个订单只有一件商品，订单号不能重复。`,
        )
      orders.set(key, order)
    } catch (error) {
      throw createRowProblem(table, rowNumber, getProblemText(error))
    }
  }
  return orders
}
