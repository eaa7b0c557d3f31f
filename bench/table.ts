// Benchmark results, their thresholds, and their formatting as Markdown tables.
type Unit = 'ms' | 'MB' | 'fps' | 'a second'

interface Threshold {
  text: string
  isMet(baton: number, baseline: number): boolean
}

export interface BenchmarkResult {
  label: string
  unit: Unit
  baton: number
  baseline?: [name: string, value: number]
  target?: Threshold
  goal?: Threshold
}

/** One workload at its base size and at ten times that size. */
export interface ScalingResult {
  label: string
  unit: Unit
  sizes: number[]
  values: number[]
}

export const requireSpeedup = (factor: number): Threshold => ({
  text: `${factor}x faster`,
  isMet: (baton, baseline) => baton * factor <= baseline,
})
export const requireWithinFactor = (factor: number): Threshold => ({
  text: `within ${factor}x`,
  isMet: (baton, baseline) => baton <= baseline * factor,
})
export const requireRate = (factor: number): Threshold => ({
  text: `${factor}x its rate`,
  isMet: (baton, baseline) => baton >= baseline * factor,
})
export const requireBelow = (limit: number, unit: Unit): Threshold => ({
  text: `under ${limit} ${unit}`,
  isMet: (baton) => baton < limit,
})
/** At most one frame in twenty is dropped. */
export const smoothFrameRate: Threshold = { text: '60 fps', isMet: (fps) => fps >= 57 }

export const formatNumber = (value: number): string =>
  value.toLocaleString('en', value < 10 ? { maximumSignificantDigits: 2 } : { maximumFractionDigits: 0 })

const formatQuantity = (value: number, unit: Unit): string => (value ? `${formatNumber(value)} ${unit}` : 'none')

function formatResultCells({ label, unit, baton, baseline, target, goal }: BenchmarkResult): string[] {
  const [name, value = NaN] = baseline ?? []
  const formatVerdict = (threshold?: Threshold): string =>
    threshold ? `${threshold.text}: ${threshold.isMet(baton, value) ? 'met' : '**missed**'}` : ''
  const ratio =
    unit === 'ms' && 1.1 * baton < value ? `${formatNumber(value / baton)}x faster` : `${formatNumber(baton / value)}x`
  const baselineCells = baseline ? [`${name}: ${formatQuantity(value, unit)}`, ratio] : ['', '']
  return [label, formatQuantity(baton, unit), ...baselineCells, formatVerdict(target), formatVerdict(goal)]
}

const formatScalingCells = ({ label, unit, sizes, values }: ScalingResult): string[] => [
  label,
  sizes.map(formatNumber).join(' / '),
  ...values.map((value) => formatQuantity(value, unit)),
  `${formatNumber(values[1]! / values[0]!)}x`,
]

function formatTable(headings: string[], rows: string[][]): string[] {
  const lines = [headings, headings.map(() => '---'), ...rows].map((cells) => `| ${cells.join(' | ')} |\n`)
  return rows.length > 0 ? [lines.join('')] : []
}

export function formatTables(results: (BenchmarkResult | ScalingResult)[]): string[] {
  const rows = results.filter((result) => 'baton' in result).map(formatResultCells)
  const scalingRows = results.filter((result) => 'sizes' in result).map(formatScalingCells)
  return [
    ...formatTable(['Work', 'Baton', 'Baseline', 'Ratio', 'Target', 'Goal'], rows),
    ...formatTable(['Work', 'Sizes', 'Usual', 'Ten times', 'Ratio'], scalingRows),
  ]
}
