import { Command as Cmdk } from 'cmdk'
import { Keyboard, Search } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { Dialog, ShortcutKeys } from '../../components'
import { runAfterFocusRestore } from '../../components/focus'
import { getAllCommands, useCommands, type Command } from '../../state/workspace/commands'
import { runShortcut } from '../../state/workspace/keyboard-shortcuts'
import { usePaletteText } from './messages'
import { searchCommands } from './search-commands'
import './command-palette.css'

export const PALETTE_SHORTCUT = 'mod+k'

interface ViewGroupProps {
  /** The heading of the window's own commands, which the palette lists last. */
  viewGroup: string
}

export const openPalette = (viewGroup: string): void => openDialog(<CommandPalette viewGroup={viewGroup} />)

function groupCommands(commands: Command[], defaultGroup: string): [string, Command[]][] {
  return [...Map.groupBy(commands, ({ group }) => group ?? defaultGroup)]
}

function CommandPalette({ viewGroup }: ViewGroupProps): ReactNode {
  const t = usePaletteText()
  const [query, setQuery] = useState('')
  function getRank({ group }: Command): number {
    if (!group) return 0
    return group === viewGroup ? 2 : 1
  }
  const enabledCommands = getAllCommands()
    .filter(({ id, disabled }) => !disabled && id !== 'palette')
    .sort((a, b) => getRank(a) - getRank(b))
  const matches = searchCommands(enabledCommands, query)
  function runCommand(command: Command): void {
    closeDialog()
    runAfterFocusRestore(() => command.run())
  }
  return (
    <Dialog className="palette" title={t('palette')} onClose={closeDialog}>
      <Cmdk label={t('palette')} shouldFilter={false} vimBindings={false} loop>
        <div className="palette-query">
          <Search />
          <Cmdk.Input value={query} onValueChange={setQuery} placeholder={t('placeholder')} />
        </div>
        {matches.length === 0 && <output className="palette-empty">{t('noMatch')}</output>}
        <Cmdk.List label={t('commands')} hidden={matches.length === 0}>
          {groupCommands(matches, t('general')).map(([heading, commands]) => (
            <Cmdk.Group key={heading} heading={heading}>
              {commands.map((command) => (
                <Cmdk.Item
                  key={command.id}
                  className="menu-item"
                  value={command.id}
                  onSelect={() => runCommand(command)}
                >
                  {command.icon ? <command.icon /> : <span className="lucide" />}
                  <span className="grow truncate">{command.title}</span>
                  {command.shortcut && <ShortcutKeys shortcut={command.shortcut} />}
                </Cmdk.Item>
              ))}
            </Cmdk.Group>
          ))}
        </Cmdk.List>
      </Cmdk>
    </Dialog>
  )
}

function ShortcutList(): ReactNode {
  const t = usePaletteText()
  const boundCommands = getAllCommands().filter(({ shortcut }) => shortcut)
  return (
    <Dialog size="large" title={t('shortcuts')} onClose={closeDialog}>
      {/* It has no controls, so it must take the focus itself for the keyboard to scroll it. */}
      <div className="shortcut-list" tabIndex={0}>
        {groupCommands(boundCommands, t('general')).map(([heading, commands]) => (
          <section key={heading}>
            <h3>{heading}</h3>
            <dl>
              {commands.map(({ id, title, shortcut = '' }) => (
                <div key={id} className="row">
                  <dt className="grow">{title}</dt>
                  <dd>
                    <ShortcutKeys shortcut={shortcut} />
                  </dd>
                </div>
              ))}
            </dl>
          </section>
        ))}
      </div>
    </Dialog>
  )
}

/** Binds the shortcut of every registered command. */
export function GlobalShortcuts({ viewGroup: group }: ViewGroupProps): ReactNode {
  const t = usePaletteText()
  useCommands([
    { id: 'palette', group, title: t('palette'), shortcut: PALETTE_SHORTCUT, run: () => openPalette(group) },
    {
      id: 'shortcuts',
      group,
      title: t('shortcuts'),
      icon: Keyboard,
      shortcut: '?',
      run: () => openDialog(<ShortcutList />),
    },
  ])
  useEffect(() => {
    addEventListener('keydown', runShortcut)
    return () => removeEventListener('keydown', runShortcut)
  }, [])
  return null
}
