// Moves the keyboard focus between the four panels.
import { useCommands } from '../../state/workspace/commands'
import { showPanel } from '../../state/workspace/panel-layout'
import { flushSync } from 'react-dom'
import { useAppText } from './messages'

/** In reading order, with the selectors of the element that takes the focus, most preferred first. */
const focusSelectors = {
  sidebar: ['.lesson-page', '[role=radio][aria-checked=true]'],
  canvas: ['.run-bar textarea', '.canvas-area'],
  trace: ['[role=tree]', '[role=tab][aria-selected=true]'],
  inspector: ['textarea', '.explained-json', '[role=tab][aria-selected=true]', 'button:enabled'],
}
type PanelName = keyof typeof focusSelectors
const panelNames = Object.keys(focusSelectors) as PanelName[]

const getPanelElement = (panel: PanelName): HTMLElement | null => document.querySelector(`[data-panel-name=${panel}]`)

function focusPanel(panel: PanelName): void {
  // A hidden element cannot take the focus, so the panel must be rendered as open first.
  if (panel !== 'canvas') flushSync(() => showPanel(panel))
  const panelElement = getPanelElement(panel)
  const candidates = focusSelectors[panel].flatMap((selector) => [
    ...(panelElement?.querySelectorAll<HTMLElement>(selector) ?? []),
  ])
  const target = candidates.find((element) => element.checkVisibility({ visibilityProperty: true })) ?? panelElement
  target?.focus()
}

/** Skips the closed panels, and wraps around. */
function focusAdjacentPanel(offset: 1 | -1): void {
  const openPanels = panelNames.filter((panel) => !getPanelElement(panel)?.hidden)
  if (offset < 0) openPanels.reverse()
  const index = openPanels.findIndex((panel) => getPanelElement(panel)?.contains(document.activeElement))
  focusPanel(openPanels[(index + 1) % openPanels.length] as PanelName)
}

export function usePanelFocusCommands(): void {
  const t = useAppText()
  const commands = [
    ...panelNames.map((panel, index) => ({
      id: `focus.${panel}`,
      title: t(`focus-${panel}`),
      shortcut: `mod+${index + 1}`,
      run: () => focusPanel(panel),
    })),
    { id: 'focus.next', title: t('focusNext'), shortcut: 'f6', run: () => focusAdjacentPanel(1) },
    { id: 'focus.previous', title: t('focusPrevious'), shortcut: 'shift+f6', run: () => focusAdjacentPanel(-1) },
  ]
  useCommands(commands.map((command) => ({ ...command, group: t('view') })))
}
