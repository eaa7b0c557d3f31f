// Without a keychain, a credential is lost when Baton stops, unless the `rememberKeys` setting is on.
import { useState, type ReactNode } from 'react'
import { Switch } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { useConnectText } from './messages'

interface RememberKeysControls {
  /** Null if there is a keychain. */
  rememberKeysSwitch: ReactNode
  /** Saves the setting if the switch was changed. */
  saveRememberKeys(): Promise<void>
}

export function useRememberKeys(): RememberKeysControls {
  const t = useConnectText()
  const hasKeychain = useHostStore((host) => host.keys.keychain)
  const savedValue = useHostStore((host) => host.settings.rememberKeys)
  const [editedValue, setEditedValue] = useState<boolean>()
  const rememberKeys = editedValue ?? savedValue

  async function saveRememberKeys(): Promise<void> {
    if (rememberKeys !== savedValue) await callHost('settings.save', { settings: { rememberKeys } })
  }

  const rememberKeysSwitch = hasKeychain ? null : (
    <Switch
      label={t('rememberKeys')}
      hint={t(rememberKeys ? 'keysRemembered' : 'keysNotRemembered')}
      checked={rememberKeys}
      onValue={setEditedValue}
    />
  )
  return { rememberKeysSwitch, saveRememberKeys }
}
