import { lazy, Suspense, type ComponentType, type ReactNode } from 'react'
import { useComparisonStore } from '../../state/comparison/comparison-store'
import { TracePicker } from './trace-picker'

/** It is loaded on first use, with the diff library. */
const ComparisonDialog = lazy(async () => {
  const module = await import('./comparison-dialog')
  return { default: module.ComparisonDialog }
})

/** `RecordPanel` displays a record of the enclosing trace view. */
export function ComparisonOutlet({ RecordPanel }: { RecordPanel: ComponentType<{ seq: number }> }): ReactNode {
  const comparison = useComparisonStore((state) => state.comparison)
  if (!comparison) return null
  const { leftId, rightId, changeIndex } = comparison
  if (!rightId) return <TracePicker leftId={leftId} />
  return (
    <Suspense>
      <ComparisonDialog leftId={leftId} rightId={rightId} changeIndex={changeIndex} RecordPanel={RecordPanel} />
    </Suspense>
  )
}
