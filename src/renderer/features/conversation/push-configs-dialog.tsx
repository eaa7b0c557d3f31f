import { RefreshCw, Trash } from 'lucide-react'
import { useEffect, useEffectEvent, useState, type ReactNode } from 'react'
import type { A2AClient } from '../../../core/client/a2a-client'
import type { PushConfig } from '../../../core/protocol/operations'
import type { AgentEntry } from '../../../core/host-api/agent-entry'
import { closeDialog } from '../../state/workspace/dialogs'
import { Button, Dialog, Field, IconButton, ProblemNotice, TextInput, useAsyncAction } from '../../components'
import { shortenId } from '../../components/short-id'
import { useHostStore } from '../../host-client/host'
import { callInConversation } from '../../state/conversations/conversation-actions'
import { useConversationText } from './messages'

/** The list is read whole, and displayed this many rows at a time. */
const PAGE_SIZE = 100

/** Lists, reads, sets and deletes the webhooks of one task. Open it with `openDialog`. */
export function PushConfigsDialog({ entry, taskId }: { entry: AgentEntry; taskId: string }): ReactNode {
  const t = useConversationText()
  const [configs, setConfigs] = useState<PushConfig[]>()
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE)
  const [url, setUrl] = useState('')
  const [token, setToken] = useState('')
  const { busy, problem, start } = useAsyncAction()

  const updateConfigs = (change: (client: A2AClient) => Promise<PushConfig[]>): void =>
    start(() => callInConversation(entry, change).then(setConfigs))
  const getConfigsExcept = (id: string | undefined): PushConfig[] => configs?.filter((config) => config.id !== id) ?? []
  const loadConfigs = useEffectEvent(() => updateConfigs((client) => client.listPushConfigs(taskId)))
  useEffect(() => loadConfigs(), [])

  const addConfig = (): void =>
    updateConfigs(async (client) => {
      // Many agents replace the task's existing configuration when the new one has no `id`.
      const id = crypto.randomUUID().slice(0, 8)
      const push = { id, url: url.trim() || useHostStore.getState().pushUrl, token: token.trim() || undefined }
      const savedConfig = await client.setPushConfig(taskId, push)
      return [...getConfigsExcept(savedConfig.id), savedConfig]
    })
  function refreshConfig(id: string): void {
    if (busy) return
    updateConfigs(async (client) => {
      const fetchedConfig = await client.getPushConfig(taskId, id)
      return configs?.map((config) => (config.id === id ? fetchedConfig : config)) ?? []
    })
  }
  function removeConfig(id: string): void {
    if (busy) return
    updateConfigs((client) => client.deletePushConfig(taskId, id).then(() => getConfigsExcept(id)))
  }

  const footer = (
    <>
      <ProblemNotice problem={problem} />
      <Button onClick={closeDialog}>{t('close')}</Button>
      <Button type="submit" variant="primary" busy={busy}>
        {t('addWebhook')}
      </Button>
    </>
  )
  const description = t('webhooksDescription', { id: shortenId(taskId) })
  return (
    <Dialog
      title={t('webhooksTitle')}
      description={description}
      footer={footer}
      onClose={closeDialog}
      onSubmit={addConfig}
    >
      {configs?.length === 0 && <p className="muted">{t('noWebhooks')}</p>}
      <ul className="list" hidden={!configs?.length}>
        {configs?.slice(0, visibleCount).map(({ id, url: address }, index) => (
          <li key={index} className="row">
            <code className="muted">{id?.slice(0, 8)}</code>
            <code className="grow truncate" title={address}>
              {address}
            </code>
            {id && (
              <>
                <IconButton icon={RefreshCw} label={t('getWebhook', { id })} onClick={() => refreshConfig(id)} />
                <IconButton icon={Trash} label={t('deleteWebhook', { id })} onClick={() => removeConfig(id)} />
              </>
            )}
          </li>
        ))}
      </ul>
      {configs && configs.length > visibleCount && (
        <Button size="small" variant="ghost" onClick={() => setVisibleCount(visibleCount + PAGE_SIZE)}>
          {t('nextPage')}
        </Button>
      )}
      <Field label={t('webhookUrl')} hint={t('webhookUrlHint')}>
        <TextInput mono type="url" value={url} onValue={setUrl} />
      </Field>
      <Field label={t('webhookToken')} hint={t('webhookTokenHint')}>
        <TextInput mono value={token} onValue={setToken} />
      </Field>
    </Dialog>
  )
}
