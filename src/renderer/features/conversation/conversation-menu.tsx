import { Ellipsis, Pencil, Search } from 'lucide-react'
import type { ReactNode } from 'react'
import type { MessageDraft } from '../../../core/client/tasks/send'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { IconButton, Menu, showErrorToast } from '../../components'
import { convertDraftToMessage } from '../../components/parts/composer-draft'
import { attachToTask, buildConversationRequest } from '../../state/conversations/conversation-actions'
import { getConversation } from '../../state/conversations/conversation-store'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { PromptDialog } from '../../widgets/prompt-dialog/prompt-dialog'
import { useConversationText } from './messages'
import { RawRequestDialog } from './raw-request-dialog'

interface ConversationMenuProps {
  entry: AgentEntry
  /** The ids of the next message. */
  ids: Omit<MessageDraft, 'parts'>
  canSend: boolean
}

export function ConversationMenu({ entry, ids, canSend }: ConversationMenuProps): ReactNode {
  const t = useConversationText()

  async function openRawRequestDialog(): Promise<void> {
    const message = convertDraftToMessage(getConversation(entry.id).draft)
    const request = await buildConversationRequest(entry, { ...ids, ...message })
    openDialog(<RawRequestDialog entry={entry} request={request} />)
  }

  async function getTaskById(taskId: string): Promise<void> {
    closeDialog()
    attachToTask(entry, taskId)
  }

  const taskIdDialog = <PromptDialog title={t('get')} label={t('taskId')} action={t('get')} onSubmit={getTaskById} />
  return (
    <Menu
      trigger={<IconButton size="small" icon={Ellipsis} label={t('conversationActions')} />}
      items={[
        {
          label: t('editRawRequest'),
          icon: Pencil,
          disabled: !canSend,
          onSelect: () => void openRawRequestDialog().catch(showErrorToast),
        },
        { label: t('getById'), icon: Search, onSelect: () => openDialog(taskIdDialog) },
      ]}
    />
  )
}
