/** Text that a spreadsheet converts to a number or a date, and then shows differently. */
export const CONVERTED_NUMBER = /^(?:0\d+|\d{12,}|\d+\.\d*0|\d+(?:\.\d+)?e[+-]?\d+|\d+(?:[-/]\d+){1,2})$/i

/** Removes the markers that keep digits as text in a spreadsheet: `="007"` and `'007`. */
export function removeTextMarker(cell: string): string {
  if (cell.startsWith("'") && CONVERTED_NUMBER.test(cell.slice(1))) return cell.slice(1)
  return /^="([^"]*)"$/.exec(cell)?.[1] ?? cell
}

/** Excel saves an integer of 12 or more digits in this form, which has lost all but the first six. */
export const isRoundedInteger = (cell: string): boolean => /^\d(?:[.,]\d{1,5})?E\+1[1-9]$/.test(cell)
