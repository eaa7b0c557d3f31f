import { isComposing } from '../../components/field'
import { getAllCommands } from './commands'

/** With Ctrl or Cmd, these keys are editing shortcuts that a text field handles. */
const EDITING_KEYS = /^(a|c|v|x|y|z|backspace|delete|arrow.*)$/
/** The only keys that an input without text handles, such as a slider or a checkbox. */
const CONTROL_KEYS = /^( |Enter|Home|End|Page.*|Arrow.*)$/

function matchesShortcut(shortcut: string, event: KeyboardEvent): boolean {
  const keys = shortcut.toLowerCase().split('+')
  const key = keys.at(-1) ?? ''
  // Which symbols need Shift depends on the keyboard layout.
  const isSymbol = /^[^a-z]$/.test(key)
  return (
    key === (event.key === ' ' ? 'space' : event.key.toLowerCase()) &&
    keys.includes('mod') === (event.ctrlKey || event.metaKey) &&
    keys.includes('alt') === event.altKey &&
    (isSymbol || keys.includes('shift') === event.shiftKey)
  )
}

function isHandledByFocusedElement({ target, key, ctrlKey, metaKey }: KeyboardEvent): boolean {
  const isWithin = (selector: string): boolean => target instanceof Element && target.closest(selector) !== null
  const hasModifier = ctrlKey || metaKey
  if (isWithin('[role=dialog], [role=menu]')) return true
  if (/^F\d+$/.test(key)) return false
  if (isWithin('input:is([type=range], [type=checkbox], [type=radio])')) return !hasModifier && CONTROL_KEYS.test(key)
  if (isWithin('input, textarea, select, [contenteditable]'))
    return !hasModifier || EDITING_KEYS.test(key.toLowerCase())
  return !hasModifier && (key === ' ' || key === 'Enter') && isWithin('button, a, summary')
}

export function runShortcut(event: KeyboardEvent): void {
  // Browser autofill dispatches a keydown event that has no `key`.
  if (!event.key || event.defaultPrevented || isComposing(event) || isHandledByFocusedElement(event)) return
  const command = getAllCommands().find(
    ({ shortcut, bindsOwnShortcut, disabled }) =>
      shortcut && !bindsOwnShortcut && !disabled && matchesShortcut(shortcut, event),
  )
  if (!command) return
  event.preventDefault()
  command.run()
}
