import { Toast } from 'radix-ui'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import type { ProgressOptions } from '../../core/common/progress'
import { useComponentText } from './messages'

/** A shorter operation ends before its toast could be read. */
const TOAST_DELAY_MS = 300

interface Operation {
  id: string
  getText(): string
  fraction: number
  controller: AbortController
}

const useOperationStore = create<{ operations: Operation[] }>(() => ({ operations: [] }))

const updateOperations = (update: (operations: Operation[]) => Operation[]): void =>
  useOperationStore.setState(({ operations }) => ({ operations: update(operations) }))

/** Displays a text, a progress bar and a Cancel button during `run`. Resolves with undefined if the user cancels. */
export async function runWithProgress<Result>(
  getText: () => string,
  run: (options: ProgressOptions) => Promise<Result>,
): Promise<Result | undefined> {
  const operation = { id: crypto.randomUUID(), getText, fraction: 0, controller: new AbortController() }
  const { signal } = operation.controller
  const timer = setTimeout(() => updateOperations((operations) => [...operations, operation]), TOAST_DELAY_MS)
  function onProgress(fraction: number): void {
    operation.fraction = fraction
    updateOperations((operations) => [...operations])
  }
  try {
    return await run({ signal, onProgress })
  } catch (error) {
    if (error === signal.reason) return undefined
    throw error
  } finally {
    clearTimeout(timer)
    updateOperations((operations) => operations.filter((other) => other !== operation))
  }
}

export function ProgressToasts(): ReactNode {
  const t = useComponentText()
  const { operations } = useOperationStore()
  return operations.map(({ id, getText, fraction, controller }) => (
    <Toast.Root key={id} className="toast" open duration={Infinity} onOpenChange={() => controller.abort()}>
      <Toast.Description className="grow">{getText()}</Toast.Description>
      <progress aria-label={getText()} value={fraction} />
      <Toast.Close className="button" data-variant="secondary" data-size="small">
        {t('cancel')}
      </Toast.Close>
    </Toast.Root>
  ))
}
