import { ChevronDown } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Card } from '../../../core/protocol/card/card'
import { selectSendMode } from '../../../core/client/tasks/send'
import { Button, Field, Popover, SegmentedControl, Switch, TextInput } from '../../components'
import { useLocalize } from '../../i18n/i18n'
import { updateConversation, useConversation, type SendSettings } from '../../state/conversations/conversation-store'
import { useConversationText } from './messages'

const modes = ['auto', 'send', 'stream'] as const

/** `card` is the cached card, and is only displayed. A send uses the card that the conversation fetches. */
export function SendOptions({ agentId, card }: { agentId: string; card?: Card }): ReactNode {
  const t = useConversationText()
  const localize = useLocalize()
  const { sendSettings } = useConversation(agentId)
  const updateSendSettings = (change: Partial<SendSettings>): void =>
    updateConversation(agentId, { sendSettings: { ...sendSettings, ...change } })
  const cardMode = card && selectSendMode({ card })
  const mode = sendSettings.mode === 'auto' ? (cardMode?.mode ?? 'auto') : sendSettings.mode
  const modeReason = sendSettings.mode === 'auto' ? cardMode && localize(cardMode.reason) : t('overridden')
  const trigger = (
    <Button size="small" variant="ghost" title={modeReason}>
      <span className="sr-only">{t('options')} </span>
      {t(sendSettings.returnImmediately ? 'noWaitShort' : mode)}
      {sendSettings.push && ` + ${t('pushShort')}`}
      <ChevronDown />
    </Button>
  )
  return (
    <Popover label={t('options')} trigger={trigger}>
      <div className="stack send-options">
        <div className="field">
          <span className="field-label">{t('options')}</span>
          <SegmentedControl
            label={t('options')}
            options={modes.map((value) => ({ value, label: t(value) }))}
            value={sendSettings.mode}
            onValue={(mode) => updateSendSettings({ mode })}
          />
          <p className="field-hint">{modeReason}</p>
        </div>
        <Switch
          label={t('noWait')}
          hint={t('noWaitHint')}
          checked={sendSettings.returnImmediately ?? false}
          onValue={(returnImmediately) => updateSendSettings({ returnImmediately })}
        />
        <Switch
          label={t('push')}
          hint={`${t('pushHint')} ${card?.pushNotifications === false ? t('pushUndeclared') : ''}`}
          checked={sendSettings.push}
          onValue={(push) => updateSendSettings({ push })}
        />
        <Field label={t('extensions')} hint={t('extensionsHint')}>
          <TextInput
            mono
            placeholder={card?.extensions[0]?.uri}
            value={sendSettings.extensions.join(' ')}
            onValue={(text) => updateSendSettings({ extensions: text.split(/[\s,，]+/) })}
          />
        </Field>
      </div>
    </Popover>
  )
}
