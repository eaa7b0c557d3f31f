import {
  Copy,
  Download,
  Drama,
  KeyRound,
  LogIn,
  Network,
  Pencil,
  Play,
  RadioTower,
  RotateCw,
  Square,
  Trash,
  ZapOff,
} from 'lucide-react'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { confirmAction, showErrorToast, type MenuItem } from '../../components'
import { callHost } from '../../host-client/host'
import { describeAgentDependents } from '../../state/agents/agent-dependents'
import { setSelection, getActiveView } from '../../state/workspace/active-view'
import { localizeText } from '../../i18n/i18n'
import { openExportAgentDialog } from '../../widgets/agent/export-agent-dialog'
import type { useAgentListText } from './messages'
import {
  openConnectDialog,
  openCustomAgentDialog,
  openMockDialog,
  openSharingDialog,
  openSignInDialog,
} from '../../state/workspace/dialogs'

export function getAgentMenuItems(agent: AgentEntry, t: ReturnType<typeof useAgentListText>): MenuItem[] {
  const { id, kind, custom } = agent
  const isHosted = kind !== 'remote'
  const isRunning = agent.status === 'running'
  const wrapWithErrorToast = (action: () => Promise<void>) => (): void => void action().catch(showErrorToast)
  const createLifecycleItem = (operation: 'start' | 'stop' | 'restart'): { label: string; onSelect(): void } => ({
    label: t(operation),
    onSelect: wrapWithErrorToast(() => callHost(`agents.${operation}`, { id })),
  })

  async function removeAgent(description: string): Promise<void> {
    const title = t('removeTitle', { name: localizeText(agent.name) })
    if (!(await confirmAction({ title, description, action: t('remove') }))) return
    await callHost('agents.remove', { id })
    const { selection } = getActiveView().getState()
    if (selection?.kind === 'agent' && selection.id === id) setSelection(undefined)
  }

  return [
    isHosted && !isRunning && { ...createLifecycleItem('start'), icon: Play },
    isHosted && isRunning && { ...createLifecycleItem('stop'), icon: Square },
    isHosted && isRunning && { ...createLifecycleItem('restart'), icon: RotateCw },
    isHosted && {
      label: t(agent.servesGrpc ? 'stopGrpc' : 'serveGrpc'),
      icon: Network,
      onSelect: wrapWithErrorToast(() => callHost('agents.setGrpc', { id, isEnabled: !agent.servesGrpc })),
    },
    isHosted && { label: t('share'), icon: RadioTower, onSelect: () => openSharingDialog(id) },
    agent.faults.length > 0 && {
      label: t('clearFaults'),
      icon: ZapOff,
      onSelect: wrapWithErrorToast(() => callHost('agents.setFaults', { id, faults: [] })),
    },
    isHosted && 'separator',
    (kind === 'custom' || kind === 'program') && {
      label: t('edit'),
      icon: Pencil,
      onSelect: () => openCustomAgentDialog(id),
    },
    custom && { label: t('export'), icon: Download, onSelect: () => openExportAgentDialog(id, custom) },
    {
      label: t(isHosted ? 'credentials' : 'edit'),
      icon: isHosted ? KeyRound : Pencil,
      onSelect: () => openConnectDialog(id),
    },
    !isHosted && {
      label: t(agent.credential?.signIn?.isSignedIn ? 'manageSignIn' : 'signIn'),
      icon: LogIn,
      onSelect: () => openSignInDialog(id),
    },
    { label: t(agent.mock ? 'mockSettings' : 'mock'), icon: Drama, onSelect: () => openMockDialog(id) },
    {
      label: t('copyAddress'),
      icon: Copy,
      disabled: !agent.url,
      onSelect: wrapWithErrorToast(() => navigator.clipboard.writeText(agent.url)),
    },
    kind !== 'built-in' && {
      label: t('remove'),
      icon: Trash,
      danger: true,
      onSelect: wrapWithErrorToast(() => removeAgent(t(`remove-${kind}`) + describeAgentDependents(agent))),
    },
  ]
}
