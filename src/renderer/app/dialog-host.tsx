// Renders the dialog that `state/workspace/dialogs.ts` opened.
import type { ReactNode } from 'react'
import { AgentConnectionDialog } from '../features/agent-connection/connection-editor'
import { AgentMockDialog } from '../features/mock/agent-mock-dialog'
import { SharingDialog } from '../features/sharing/sharing-dialog'
import { SignInDialog } from '../features/sign-in/sign-in-dialog'
import { closeDialog, openCardConnectionDialog } from '../state/workspace/dialogs'
import { useWorkspaceStore, type OpenDialog } from '../state/workspace/workspace-store'
import { OwnAgentDialog } from './own-agent-dialog'
import { ErrorBoundary } from './shell/error-boundary'
import { CardEditor, RegistryBrowser } from './source-dialogs'

const sourceDialogs = { CardEditor, RegistryBrowser }

function renderDialog(dialog: OpenDialog): ReactNode {
  switch (dialog.kind) {
    case 'element':
      return dialog.element
    case 'connection':
      return <AgentConnectionDialog agentId={dialog.agentId} sourceDialogs={sourceDialogs} />
    case 'card-connection':
      return <AgentConnectionDialog initialSource={dialog.source} sourceDialogs={sourceDialogs} />
    case 'card-editor':
      return (
        <CardEditor
          key={dialog.source.fileName}
          source={dialog.source}
          onCard={openCardConnectionDialog}
          onClose={closeDialog}
        />
      )
    case 'mock':
      return <AgentMockDialog agentId={dialog.agentId} />
    case 'sharing':
      return <SharingDialog agentId={dialog.agentId} />
    case 'sign-in':
      return <SignInDialog agentId={dialog.agentId} />
    case 'custom-agent':
      return <OwnAgentDialog agentId={dialog.agentId} />
  }
}

export function DialogOutlet(): ReactNode {
  const dialog = useWorkspaceStore((workspace) => workspace.dialog)
  return dialog && <ErrorBoundary>{renderDialog(dialog)}</ErrorBoundary>
}
