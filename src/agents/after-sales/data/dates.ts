// Reads a date as people and spreadsheets write it. A date is a day number: the days since 1970-01-01.

const DAY_MS = 86_400_000
const MONTH_NAMES = 'january february march april may june july august september october november december'.split(' ')

const TIME_SUFFIX = /[ ,t]*(?:[上下]午 ?)?(?<!\d)\d{1,2}:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[ap]m)?$/
const ZONED_TIMESTAMP = /^\d{4}-\d\d-\d\d[t ][\d:.]+(?:z|[+-]\d\d:\d\d)$/
const YEAR_FIRST = /^(\d{4}) ?[-/.年] ?(\d\d?) ?[-/.月] ?(\d\d?) ?[日号]?$/
const COMPACT = /^(\d{4})(\d\d)(\d\d)$/
const YEAR_LAST = /^(\d\d?)([-/.])(\d\d?)\2(\d{4})$/
const NAMED_MONTH_PATTERNS = [
  /^(?<day>\d\d?)(?:st|nd|rd|th)?[ -](?<month>[a-z]{3,})\.?,?[ -](?<year>\d{4}|\d\d)$/,
  /^(?<month>[a-z]{3,})\.? (?<day>\d\d?)(?:st|nd|rd|th)?,? (?<year>\d{4})$/,
]

/** Returns no number for a date that does not exist, such as February 30. */
function toDayNumbers(year: number, month: number, day: number): number[] {
  const date = new Date(Date.UTC(year, month - 1, day))
  const isValid = year >= 1970 && date.getUTCMonth() === month - 1 && date.getUTCDate() === day
  return isValid ? [date.getTime() / DAY_MS] : []
}

/** The calendar day of `date` in this computer's time zone. */
export const getLocalDayNumber = (date: Date): number =>
  Date.UTC(date.getFullYear(), date.getMonth(), date.getDate()) / DAY_MS

export const formatDayNumber = (dayNumber: number): string => new Date(dayNumber * DAY_MS).toISOString().slice(0, 10)

function parseNamedMonthDate(text: string): number[] {
  const groups = NAMED_MONTH_PATTERNS.map((pattern) => pattern.exec(text)?.groups).find(Boolean)
  if (!groups) return []
  const { year = '', month = '', day } = groups
  const monthNumber = MONTH_NAMES.findIndex((name) => name.startsWith(month)) + 1
  return toDayNumbers(Number(year.padStart(4, '20')), monthNumber, Number(day))
}

/** Returns each day that `cell` can mean: none if it is not a date, and two if it is ambiguous, as 01/02/2026 is. */
export function parseDate(cell: string): number[] {
  const fullText = cell.normalize('NFKC').toLowerCase()
  if (ZONED_TIMESTAMP.test(fullText)) {
    const instant = new Date(fullText.toUpperCase())
    return parseDate(fullText.slice(0, 10)).length > 0 && instant.getTime() ? [getLocalDayNumber(instant)] : []
  }
  const text = fullText.replace(TIME_SUFFIX, '')
  const yearFirst = YEAR_FIRST.exec(text) ?? COMPACT.exec(text)
  if (yearFirst) return toDayNumbers(Number(yearFirst[1]), Number(yearFirst[2]), Number(yearFirst[3]))

  const yearLast = YEAR_LAST.exec(text)
  if (!yearLast) return parseNamedMonthDate(text)
  const [, first, separator, second, year] = yearLast
  const dayFirst = toDayNumbers(Number(year), Number(second), Number(first))
  // The locales that separate with dots all put the day first.
  if (separator === '.' && dayFirst.length > 0) return dayFirst
  return [...new Set([...dayFirst, ...toDayNumbers(Number(year), Number(first), Number(second))])]
}
