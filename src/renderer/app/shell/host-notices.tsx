import { Unplug } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import type { HostState } from '../../../core/host-api/contract'
import { getProblemText } from '../../../core/common/problem'
import { EmptyState, Notice, showErrorToast } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { useAppText } from './messages'

/** Until the user expands the list, it displays only the first notice, and the newest of those that arrived later. */
function NoticeList({ notices }: Pick<HostState, 'notices'>): ReactNode {
  const t = useAppText()
  const localize = useLocalize()
  const [isExpanded, setExpanded] = useState(false)
  const [initialNotices] = useState(notices)
  const newestNotice = notices.findLast(({ id }) => !initialNotices.some((notice) => notice.id === id))
  const visibleNotices = notices.filter((notice, index) => isExpanded || index === 0 || notice === newestNotice)
  const hiddenCount = notices.length - visibleNotices.length
  const dismissNotices = (): void =>
    visibleNotices.forEach(({ id }) => callHost('notices.dismiss', { id }).catch(showErrorToast))
  return (
    <Notice tone="warning" onDismiss={dismissNotices}>
      {visibleNotices.map(({ id, text }, index) => (
        <p key={id}>
          {localize(text)}
          {hiddenCount > 0 && index === visibleNotices.length - 1 && (
            <button type="button" className="more-notices" onClick={() => setExpanded(true)}>
              {t('moreNotices', { count: hiddenCount })}
            </button>
          )}
        </p>
      ))}
    </Notice>
  )
}

export function HostNotices(): ReactNode {
  const t = useAppText()
  const connected = useHostStore((host) => host.connected)
  const notices = useHostStore((host) => host.notices)
  return (
    <div className="host-notices">
      {!connected && (
        <Notice tone="danger">
          <strong>{t('disconnected')}</strong> {t('disconnectedHint')}
        </Notice>
      )}
      {notices.length > 0 && <NoticeList notices={notices} />}
    </div>
  )
}

/** Replaces the app when the first connection to the host fails. */
export function ConnectionErrorPage({ error }: { error: unknown }): ReactNode {
  const t = useAppText()
  const localize = useLocalize()
  return (
    <main className="app">
      <h1 className="sr-only">Baton</h1>
      <EmptyState icon={Unplug} title={t('notConnected')}>
        {localize(getProblemText(error))}
      </EmptyState>
    </main>
  )
}
