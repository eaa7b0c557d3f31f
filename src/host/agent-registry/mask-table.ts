// Masks the text of a table file cell by cell, because the name of a column can mark its values as secrets.
import Papa from 'papaparse'
import { findHeaderIndex } from '../../core/common/table/csv-header'
import { splitCsvRows } from '../../core/common/table/csv-rows'
import { createFieldEdit, isStructuralField, visitJsonFields } from '../../core/trace/masking/body-fields'
import type { FieldContext } from '../../core/trace/masking/body-fields'
import { applyEdits, type TextEdit } from '../../core/trace/masking/spans'
import type { ExportMasker } from './export-masker'

/** Masking skips a protocol field such as `id` or `type`, but a column with that name is content. */
const createCellContext = ({ kind, name }: FieldContext): FieldContext => ({
  kind,
  name: isStructuralField({ kind, name }) ? '' : name,
})

function maskJsonTable(text: string, masker: ExportMasker): string {
  const edits: TextEdit[] = []
  visitJsonFields(text, (field) => {
    const maskedValue = masker.maskContent(field.value, createCellContext(field))
    if (maskedValue !== field.value) edits.push(createFieldEdit(field, maskedValue))
  })
  return applyEdits(text, edits)
}

function maskCsvTable(text: string, fileName: string, masker: ExportMasker): string {
  const rows = splitCsvRows(text, fileName)
  const headerIndex = findHeaderIndex(rows)
  let hasMaskedCell = false
  const maskedRows = rows.map(({ cells }, rowIndex) =>
    cells.map((cell, columnIndex) => {
      const name = rowIndex > headerIndex ? (rows[headerIndex]?.cells[columnIndex] ?? '') : ''
      const maskedCell = masker.maskContent(cell, createCellContext({ kind: 'string', name }))
      hasMaskedCell ||= maskedCell !== cell
      return maskedCell
    }),
  )
  return hasMaskedCell ? `${Papa.unparse(maskedRows, { quotes: true })}\r\n` : text
}

/** Returns `text` itself if it has no secret. Throws a `Problem` if it is CSV with an unclosed quote. */
export const maskTableText = (text: string, fileName: string, masker: ExportMasker): string =>
  /\.json$/i.test(fileName) ? maskJsonTable(text, masker) : maskCsvTable(text, fileName, masker)
