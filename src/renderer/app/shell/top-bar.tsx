import { LayoutDashboard, PanelBottom, PanelLeft, PanelRight, Presentation, Search, Settings } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton, ShortcutKeys } from '../../components'
import { useCommands, type Command } from '../../state/workspace/commands'
import { openPalette, PALETTE_SHORTCUT } from '../../features/command-palette/command-palette'
import { openSettings } from '../../features/settings/settings-dialog'
import { SharingStatus } from '../../features/sharing/sharing-status'
import { LanguageMenu, ThemeMenu } from './preference-menus'
import {
  updatePanelLayout,
  resetLayout,
  sidePanels,
  usePanelLayout,
  type SidePanel,
} from '../../state/workspace/panel-layout'
import logoUrl from '../../components/logo.svg'
import { togglePresenterMode } from '../../state/workspace/presenter-mode'
import { useAppText } from './messages'
import { usePresenterMode } from '../../state/workspace/workspace-store'

const panelToggles = {
  sidebar: { icon: PanelLeft, shortcut: 'mod+b' },
  trace: { icon: PanelBottom, shortcut: 'mod+j' },
  inspector: { icon: PanelRight, shortcut: 'mod+i' },
}

function CommandButton(command: Command & Required<Pick<Command, 'icon'>>): ReactNode {
  useCommands([command])
  const { icon, title, shortcut, run } = command
  return <IconButton icon={icon} label={title} shortcut={shortcut} onClick={() => run()} />
}

function PanelToggle({ panel }: { panel: SidePanel }): ReactNode {
  const t = useAppText()
  const { open } = usePanelLayout(panel)
  const title = t(`${open ? 'hide' : 'show'}-${panel}`)
  const run = (): void => updatePanelLayout(panel, { open: !open })
  return <CommandButton id={`view.${panel}`} title={title} group={t('view')} run={run} {...panelToggles[panel]} />
}

export function TopBar(): ReactNode {
  const t = useAppText()
  const isPresenterMode = usePresenterMode()
  useCommands([
    {
      id: 'view.present',
      title: t(isPresenterMode ? 'stopPresenting' : 'presenterMode'),
      group: t('view'),
      icon: Presentation,
      shortcut: 'mod+p',
      run: togglePresenterMode,
    },
    { id: 'view.reset', title: t('resetLayout'), group: t('view'), icon: LayoutDashboard, run: resetLayout },
  ])
  return (
    <header className="top-bar">
      <div className="row">
        <img src={logoUrl} alt="" draggable={false} />
        <h1>Baton</h1>
        <span className="top-bar-tagline truncate">{t('tagline')}</span>
      </div>
      <button type="button" className="top-bar-search" hidden={isPresenterMode} onClick={() => openPalette(t('view'))}>
        <Search />
        <span className="grow truncate">{t('search')}</span>
        <ShortcutKeys shortcut={PALETTE_SHORTCUT} />
      </button>
      <div className="top-bar-actions">
        <SharingStatus />
        <Button variant="ghost" icon={Presentation} onClick={togglePresenterMode}>
          {t(isPresenterMode ? 'stopPresenting' : 'present')}
        </Button>
        <i />
        {sidePanels.map((panel) => (
          <PanelToggle key={panel} panel={panel} />
        ))}
        <i />
        <LanguageMenu />
        <ThemeMenu />
        <CommandButton
          id="settings"
          group={t('view')}
          title={t('settings')}
          icon={Settings}
          shortcut="mod+,"
          run={openSettings}
        />
      </div>
    </header>
  )
}
