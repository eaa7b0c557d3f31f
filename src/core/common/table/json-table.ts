import { formatJsonValue, isObject, type JsonObject } from '../json'
import { parseJsonDocument } from '../json-document'
import { createInvalidProblem } from '../problem'
import { assertTableSize, createRowProblem, type Table, type TableSource } from './table'

/** Accepts an array, or an object that has exactly one array, such as `{"orders": […]}`. */
function getItems(json: unknown, fileName: string): unknown[] {
  if (Array.isArray(json)) return json
  const [items, ...otherArrays] = isObject(json) ? Object.values(json).filter(Array.isArray) : []
  if (items && otherArrays.length === 0) return items
  throw createInvalidProblem(
    `${fileName} must be a JSON array with one object for each row, such as [{"id": "1", "name": "Ada"}].`,
    `${fileName} 必须是 JSON 数组，每行一个对象，例如 [{"id": "1", "name": "Ada"}]。`,
  )
}

const getCell = (item: JsonObject, column: string): string =>
  Object.hasOwn(item, column) ? formatJsonValue(item[column] ?? '').trim() : ''

export function parseJsonTable(text: string, fileName: string): Table {
  const source: TableSource = { fileName, format: 'json' }
  const items = getItems(parseJsonDocument(text, fileName), fileName).map((item, index) => {
    if (isObject(item)) return item
    throw createRowProblem(source, index + 1, {
      en: 'It must be an object, such as {"id": "1", "name": "Ada"}.',
      zh: '它必须是对象，例如 {"id": "1", "name": "Ada"}。',
    })
  })
  const columns = [...new Set(items.flatMap((item) => Object.keys(item)))]
  assertTableSize(fileName, items.length, columns.length)
  const rows = items.map((item, index) => ({
    rowNumber: index + 1,
    cells: columns.map((column) => getCell(item, column)),
  }))
  return { ...source, columns, rows: rows.filter(({ cells }) => cells.some(Boolean)) }
}
