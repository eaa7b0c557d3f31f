import type { LucideIcon } from 'lucide-react'
import { useEffect, useId } from 'react'
import { create } from 'zustand'

export interface Command {
  id: string
  /** `title` and `group` are already translated. */
  title: string
  group?: string
  icon?: LucideIcon
  /** Such as `mod+shift+k`, `mod+enter` or `?`. A text field keeps a key without `mod`, except a function key. */
  shortcut?: string
  /** If true, `runShortcut` ignores `shortcut` and the feature handles the key, such as only while it has focus. */
  bindsOwnShortcut?: boolean
  disabled?: boolean
  run(): void
}

/** Keyed by the id of the component that registered the commands. */
const useCommandStore = create<Record<string, Command[]>>(() => ({}))

export const getAllCommands = (): Command[] => Object.values(useCommandStore.getState()).flat()

/** Registers `commands` while the calling component is mounted. The array need not be memoised. */
export function useCommands(commands: Command[]): void {
  const owner = useId()
  useEffect(() => useCommandStore.setState({ [owner]: commands }), [owner, commands])
  useEffect(() => () => useCommandStore.setState(({ [owner]: _removed, ...rest }) => rest, true), [owner])
}
