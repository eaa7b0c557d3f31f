// At most one of these dialogs is open. `DialogOutlet` renders it.
import type { ReactNode } from 'react'
import type { JsonObject } from '../../../core/common/json'
import { toAgentSource, type CardSource } from './agent-source'
import { useWorkspaceStore, type OpenDialog } from './workspace-store'

const setDialog = (dialog: OpenDialog | undefined): void => useWorkspaceStore.setState({ dialog })

export const openDialog = (element: ReactNode): void => setDialog({ kind: 'element', element })

/** Edits the address, overrides and credential of `agentId`, or creates a connection when it is undefined. */
export const openConnectDialog = (agentId?: string): void => setDialog({ kind: 'connection', agentId })

export const openSignInDialog = (agentId: string): void => setDialog({ kind: 'sign-in', agentId })

export const openSharingDialog = (agentId?: string): void => setDialog({ kind: 'sharing', agentId })

export const openMockDialog = (agentId: string): void => setDialog({ kind: 'mock', agentId })

/** Throws if `card` has no usable endpoint. */
export const openCardConnectionDialog = (card: JsonObject): void =>
  setDialog({ kind: 'card-connection', source: toAgentSource(card) })

export const openCardEditor = (source: CardSource): void => setDialog({ kind: 'card-editor', source })

export const openCustomAgentDialog = (agentId?: string): void => setDialog({ kind: 'custom-agent', agentId })

export const closeDialog = (): void => setDialog(undefined)
