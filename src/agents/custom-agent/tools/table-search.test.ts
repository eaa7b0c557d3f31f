import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { searchTable } from './table-search'

const createTable = (columns, rows) => ({
  fileName: 'orders.csv',
  format: 'csv',
  columns,
  rows: rows.map((cells, index) => ({ rowNumber: index + 2, cells })),
})
const table = createTable(
  ['Order', 'Item', 'Status', 'Note'],
  [
    ['A1001', 'Desk lamp', 'shipped', ''],
    ['A10011', 'Floor lamp', 'shipped', 'The customer called today about the weather and the order of the boxes'],
    ['A1002', '蓝牙耳机', 'packed', 'IT'],
    ['007', 'Keyboard', 'lost', 'replaces A1001'],
    ['SO-12', '机械键盘', 'packed', ''],
  ],
)

test.for([
  ['Where is my order a1001?', ['A1001']],
  ['订单Ａ１００２到哪了', ['A1002']],
  ['Compare A10011 and A1002', ['A10011', 'A1002']],
  ['What is the status of so-12?', ['SO-12']],
  ['Has A9999 shipped?', []],
  ['How much is the desk lamp?', ['A1001']],
  ['Do you sell lamps?', ['A1001', 'A10011']],
  ['我的耳机发货了吗', ['A1002']],
  ['order 007', ['007']],
  ['order 7', []],
  ['IT', ['A1002']],
  ['Will the weather improve in Paris tomorrow?', []],
  ['key', []],
  ['', []],
])('%j finds %j', ([query, expectedOrders]) => {
  expect(searchTable(table, query).rows.map(({ cells }) => cells[0])).toEqual(expectedOrders)
})

const courseTable = createTable(
  ['编号', '课程名称', '教师', '教室', '类别', '必修'],
  [
    ['CS101', '程序设计基础', '李想', '教三楼201', '理论', '是'],
    ['CS202', '数据结构与算法', '李华', '教三楼305', '理论', '是'],
    ['MA110', '高等数学', '张伟', '理科楼101', 'Research', '否'],
    ['AI301', '人工智能导论', '李华', '实验楼B2', '研究', '否'],
  ],
)

test.for([
  ['李华老师教什么课', ['CS202', 'AI301']],
  ['李想老师教什么课', ['CS101']],
  ['李华的数据结构在哪个教室？', ['CS202']],
  ['人工智能的学分是多少？', ['AI301']],
  ['高数在哪上', ['MA110']],
  ['有哪些研究类的课', ['AI301']],
  ['Which courses are research?', ['MA110']],
  ['今天是星期几', []],
])('in a timetable, %j finds %j', ([query, expectedCourses]) => {
  expect(searchTable(courseTable, query).rows.map(({ cells }) => cells[0])).toEqual(expectedCourses)
})

test('an identifier that no row has is reported beside the rows of the others', () => {
  expect(searchTable(table, 'A1002 and A9999').missingIdentifiers).toEqual(['a9999'])
})

test('a query that is the text of a cell finds its row', async () => {
  const cellArbitrary = fc.string({ unit: 'grapheme-ascii' }).map((text) => text.trim())
  await fc.assert(
    fc.property(cellArbitrary.filter(Boolean), cellArbitrary, (cell, otherCell) => {
      const generatedTable = createTable(['Name'], [[otherCell], [cell]])
      expect(searchTable(generatedTable, cell).rows).toContain(generatedTable.rows[1])
      expect(() => searchTable(table, cell)).not.toThrow()
    }),
  )
})
