import { showToast } from '../components'
import { useHostStore } from './host'
import { useHostClientText } from './messages'

/**
 * Returns false, and tells the user, if the connection to the host has been lost. An edit must then be rejected: if
 * the host has stopped, this page can never save it.
 */
export function checkConnection(): boolean {
  // `version` is empty in a page that has never had a host.
  const { connected, version } = useHostStore.getState()
  if (connected || !version) return true
  showToast(() => useHostClientText.translate('editRejected'), { tone: 'danger' })
  return false
}
