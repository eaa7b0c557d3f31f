// The dialog that this feature has open. The editor and the results open each other, so neither imports the other.
import { create } from 'zustand'
import type { TestRunRequest } from '../../../core/host-api/tests'
import { callHost } from '../../host-client/host'

export type TestDialog =
  | { kind: 'editor'; fileName: string; path: string; text: string; line?: number }
  | { kind: 'run-options'; fileNames: string[] }
  | { kind: 'results' }

export const useTestDialogStore = create<{ dialog?: TestDialog }>(() => ({}))

export const openTestDialog = (dialog: TestDialog): void => useTestDialogStore.setState({ dialog })

export const closeTestDialog = (): void => useTestDialogStore.setState({ dialog: undefined })

/** Selects `line` if it is given. */
export async function openTestEditor(fileName: string, line?: number): Promise<void> {
  const file = await callHost('tests.read', { fileName })
  openTestDialog({ kind: 'editor', fileName, line, ...file })
}

export async function startTestRun(request: TestRunRequest): Promise<void> {
  await callHost('tests.run', request)
  openTestDialog({ kind: 'results' })
}
