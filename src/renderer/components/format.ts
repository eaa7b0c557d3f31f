const roundForDisplay = (value: number): number => Number(value.toFixed(value < 10 ? 1 : 0))

export function formatBytes(bytes: number): string {
  const units = ['B', 'KB', 'MB', 'GB']
  const unitIndex = Math.min(Math.floor(Math.log2(Math.max(bytes, 1)) / 10), units.length - 1)
  return `${roundForDisplay(bytes / 1024 ** unitIndex)} ${units[unitIndex]}`
}

export function formatDuration(milliseconds: number): string {
  if (milliseconds < 999.5) return `${roundForDisplay(milliseconds)} ms`
  const seconds = Math.round(milliseconds / 1000)
  if (seconds < 60) return `${roundForDisplay(milliseconds / 1000)} s`
  return `${Math.floor(seconds / 60)} min ${seconds % 60} s`
}

/** Uses a single unit, so that the text fits a narrow column. */
export function formatShortDuration(milliseconds: number): string {
  if (milliseconds < 59_500) return formatDuration(milliseconds)
  const minutes = milliseconds / 60_000
  return minutes < 59.5 ? `${roundForDisplay(minutes)} min` : `${roundForDisplay(minutes / 60)} h`
}
