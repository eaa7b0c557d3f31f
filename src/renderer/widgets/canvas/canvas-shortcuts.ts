// Keyboard shortcuts that are active only while a canvas has the focus.
import { useEffect } from 'react'
import { useCommands, type Command } from '../../state/workspace/commands'

/**
 * Decides `isCanvasFocused` while `document.activeElement` is the body, which is the case both
 * after a node is deleted and after a click on plain text in another panel.
 */
let wasCanvasLastActive = false

function recordActiveTarget({ target }: Event): void {
  wasCanvasLastActive = target instanceof Element && !!target.closest('.canvas-area, [role=menu]')
}

/** Tracks whether the last pointer or focus event was in the canvas. Call it in the canvas's root component. */
export function useCanvasFocusTracking(): void {
  useEffect(() => {
    const controller = new AbortController()
    const options = { capture: true, signal: controller.signal }
    addEventListener('pointerdown', recordActiveTarget, options)
    addEventListener('focusin', recordActiveTarget, options)
    return () => {
      controller.abort()
      wasCanvasLastActive = false
    }
  }, [])
}

export function isCanvasFocused(): boolean {
  const focused = document.activeElement
  return focused === document.body
    ? wasCanvasLastActive
    : !!focused?.matches('.canvas-area, .canvas-area :not(input, textarea)')
}

function formatShortcut({ key, ctrlKey, metaKey, shiftKey, altKey }: KeyboardEvent): string {
  const name = key === 'Backspace' ? 'delete' : key.toLowerCase()
  const shortcut = [(ctrlKey || metaKey) && 'mod', altKey && 'alt', shiftKey && 'shift', name].filter(Boolean).join('+')
  return shortcut === 'mod+y' ? 'mod+shift+z' : shortcut
}

/** Binds the shortcuts of `commands`, and registers them in the command palette. */
export function useCanvasShortcuts(commands: Command[]): void {
  useCommands(commands.map((command) => ({ ...command, bindsOwnShortcut: true })))
  useEffect(() => {
    function handleKeyDown(event: KeyboardEvent): void {
      const command = isCanvasFocused() && commands.find(({ shortcut }) => shortcut === formatShortcut(event))
      if (!command || command.disabled || event.defaultPrevented) return
      event.preventDefault()
      command.run()
    }
    document.addEventListener('keydown', handleKeyDown)
    return () => document.removeEventListener('keydown', handleKeyDown)
  }, [commands])
}
