import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { Problem } from '../problem'
import { readTable } from './read-table'
import { findColumnIndex, tableLimits } from './table'
import { formatCsv } from './write-csv'

const readText = (text, fileName = 'data.csv') => readTable(new TextEncoder().encode(text), fileName)
const getGrid = (table) => [table.columns, ...table.rows.map((row) => row.cells)]

const cellArbitrary = fc.oneof(
  fc
    .array(fc.constantFrom('a', '耳机', ',', ';', '\t', '|', '"', '\n', ' ', '1'), { maxLength: 6 })
    .map((pieces) => pieces.join('').trim()),
  fc.constantFrom('007', '12345678901234567890', '1,50', '1.50', '3/4', '2026-01-02'),
)
const gridArbitrary = fc.integer({ min: 2, max: 5 }).chain((columnCount) => {
  const row = fc.array(cellArbitrary, { minLength: columnCount, maxLength: columnCount })
  const rows = fc.array(
    row.filter((cells) => cells.some(Boolean)),
    { minLength: 1, maxLength: 6 },
  )
  return rows.map((values) => [['id', '名称', 'Unit price', 'note', 'date'].slice(0, columnCount), ...values])
})
const dialectArbitrary = fc.record({
  delimiter: fc.constantFrom(',', ';', '\t'),
  newline: fc.constantFrom('\n', '\r\n', '\r'),
  encoding: fc.constantFrom('utf8', 'utf16le'),
  hasByteOrderMark: fc.boolean(),
  hasSepLine: fc.boolean(),
  hasTitle: fc.boolean(),
  hasEmptyRows: fc.boolean(),
  quotesEveryCell: fc.boolean(),
  emptyColumnCount: fc.nat(2),
})

function saveAsSpreadsheet(grid, dialect) {
  const { delimiter, newline, encoding } = dialect
  const formatCell = (cell) =>
    dialect.quotesEveryCell || cell.includes(delimiter) || /["\n]/.test(cell) ? `"${cell.replaceAll('"', '""')}"` : cell
  const emptyRow = grid[0].map(() => '')
  const titledRows = dialect.hasTitle ? [emptyRow.with(0, 'Price list'), ...grid] : grid
  const rows = dialect.hasEmptyRows ? titledRows.flatMap((cells) => [emptyRow, cells]) : titledRows
  const lines = rows.map((cells) => cells.map(formatCell).join(delimiter) + delimiter.repeat(dialect.emptyColumnCount))
  if (dialect.hasSepLine) lines.unshift(`sep=${delimiter}`)
  const prefix = dialect.hasByteOrderMark || encoding === 'utf16le' ? '\uFEFF' : ''
  return Buffer.from(prefix + `${lines.join('\n')}\n`.replaceAll('\n', newline), encoding)
}

test('a CSV file has the same columns and cells in every dialect', async () => {
  await fc.assert(
    fc.asyncProperty(gridArbitrary, dialectArbitrary, async (grid, dialect) => {
      // A title above rows of one value each could be a table of one column, so that file gets an error message.
      fc.pre(!dialect.hasTitle || grid[1].filter(Boolean).length > 1)
      expect(getGrid(await readTable(saveAsSpreadsheet(grid, dialect), 'data.csv'))).toEqual(grid)
    }),
    { numRuns: 1000 },
  )
})

test('readTable returns the cells that formatCsv wrote', async () => {
  await fc.assert(
    fc.asyncProperty(gridArbitrary, async (grid) => {
      expect(getGrid(await readText(await formatCsv(grid[0], grid.slice(1))))).toEqual(grid)
    }),
  )
})

test('any text gives a rectangular table or a Problem', async () => {
  const textArbitrary = fc.array(fc.constantFrom('a', 'b', '1', ',', ';', '"', '\n', '\r', 'sep=', '\uFEFF'), {
    size: 'medium',
  })
  await fc.assert(
    fc.asyncProperty(textArbitrary, async (pieces) => {
      const result = await readText(pieces.join('')).catch((error) => error)
      if (result instanceof Error) expect(result).toBeInstanceOf(Problem)
      else expect(new Set(getGrid(result).map((cells) => cells.length)).size).toBe(1)
    }),
  )
})

test.each([
  ['one column', 'name\nAda\n"Lovelace, Ada"\na;b', [['name'], ['Ada'], ['Lovelace, Ada'], ['a;b']]],
  [
    'an empty first column',
    ',id,name\n,1,Ada',
    [
      ['id', 'name'],
      ['1', 'Ada'],
    ],
  ],
  [
    'an unnamed index column',
    ',id,name\n0,1,Ada',
    [
      ['Column 1', 'id', 'name'],
      ['0', '1', 'Ada'],
    ],
  ],
  [
    'a merged heading above columns that are years',
    'Sales;;\nRegion;2023;2024\nNorth;1;2',
    [
      ['Region', '2023', '2024'],
      ['North', '1', '2'],
    ],
  ],
  [
    'text markers',
    `a,b\n="007",'0012`,
    [
      ['a', 'b'],
      ['007', '0012'],
    ],
  ],
  [
    'a short row',
    'a,b,c\n1',
    [
      ['a', 'b', 'c'],
      ['1', '', ''],
    ],
  ],
])('readTable reads a CSV file with %s', async (_name, text, expected) => {
  expect(getGrid(await readText(text))).toEqual(expected)
})

test('a row number counts empty rows, and a quoted line break does not add one', async () => {
  const table = await readText('sep=;\nid;note\n1;"a\nb"\n\n2;c')
  expect(table.rows.map((row) => row.rowNumber)).toEqual([2, 4])
})

test('findColumnIndex ignores case, width and separators', async () => {
  const table = await readText('Name,ＯＲＤＥＲ ID\nAda,1')
  expect(findColumnIndex(table, 'number', 'order_id')).toBe(1)
  expect(findColumnIndex(table, 'price')).toBe(-1)
})

test('a JSON table has the keys of all its objects, and numbers keep their digits', async () => {
  const text =
    '{"rows": [{"id": 12345678901234567890, "tags": ["a"]}, {"id": "007", "constructor": true, "tags": null}]}'
  expect(getGrid(await readText(text, 'data.JSON'))).toEqual([
    ['id', 'tags', 'constructor'],
    ['12345678901234567890', '["a"]', ''],
    ['007', '', 'true'],
  ])
})

test.each([
  ['data.csv', '', 'has no data'],
  ['data.csv', 'id,name\n', 'has no data'],
  ['data.csv', 'id,name\n1,Ada\n2,"Bob\n3,Cy', 'row 3: A cell starts with a double quote'],
  ['data.csv', 'id,name\n1,Lovelace, Ada', 'row 2: Column 3 has a value, but no name'],
  ['data.csv', 'price\n1,5\n2,5', 'row 2: Column 2 has a value, but no name'],
  ['data.csv', '学生,,成绩\n学号,姓名,数学\n7,李华,90', 'row 1: Some columns have no name'],
  ['data.csv', 'Student,,Score,Rank\nNo,Name,Q1,Q1 rank\n7,Ada,90,1', 'row 1: Some columns have no name'],
  ['data.csv', 'Name;Score;;Note\n;2023;2024;\nAda;90;95;ok', 'row 1: Some columns have no name'],
  ['data.csv', 'Name,Score,\n,2023,2024\nAda,90,95', 'row 2: Column 3 has a value, but no name'],
  ['data.csv', 'Sales;;\nWeek;1;2\nNorth;1;2', 'row 2: Column 3 has a value, but no name'],
  ['data.csv', 'Sales\nWeek\t1\t2\nNorth\t1\t2', 'row 2: Column 3 has a value, but no name'],
  ['data.csv', 'id,ID\n1,2', 'two columns named "ID"'],
  ['data.csv', 'id,name\n1.23457E+17,Ada', 'row 2: "1.23457E+17" is a long number'],
  ['data.xlsx', 'PK', 'is a workbook'],
  ['data.json', '{"a": 1}', 'must be a JSON array'],
  ['data.json', '[{"a": 1}, 2]', 'item 2: It must be an object'],
  ['data.json', '[{"a": 1},]', 'is not JSON'],
])('readTable names the cause for %s with %j', async (fileName, text, expected) => {
  await expect(readText(text, fileName)).rejects.toThrow(expected)
})

test('a GBK file is rejected with the Excel file type to choose', async () => {
  const bytes = Buffer.from('69640ab6fabbfa', 'hex')
  await expect(readTable(bytes, 'data.csv')).rejects.toThrow(/not in UTF-8.*"CSV UTF-8"/)
})

test('a table over a limit is rejected', async () => {
  await expect(readTable(new Uint8Array(tableLimits.fileBytes + 1), 'data.csv')).rejects.toThrow('limit of 10 MB')
  await expect(readText(`id\n${'1\n'.repeat(tableLimits.rowCount + 1)}`)).rejects.toThrow('has 100001 rows')
})

test.each([
  ['=1+1', `"'=1+1"`],
  [' @SUM(A1)\nx', `"' @SUM(A1)\nx"`],
  ['＝1+1', `"'＝1+1"`],
  ['a;=1+1', `"a;'=1+1"`],
  ['007', `"'007"`],
  ['3/4', `"'3/4"`],
  ['张三 "Z"', '"张三 ""Z"""'],
  [-3, '-3'],
])('formatCsv writes %j as %s, after a byte-order mark', async (cell, expected) => {
  expect(await formatCsv(['value'], [[cell]])).toBe(`\uFEFF"value"\r\n${expected}\r\n`)
})
