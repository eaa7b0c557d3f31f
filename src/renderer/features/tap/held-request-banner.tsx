import { CirclePause } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TapEntry } from '../../../core/host-api/contract'
import { Button, showErrorToast } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { openHeldRequestDialog } from './held-request-dialog'
import { useTapText } from './messages'

function TapBanner({ tap: { id: tapId, target, traceId, heldIds } }: { tap: TapEntry }): ReactNode {
  const t = useTapText()
  const [id] = heldIds
  if (!id) return null
  return (
    <div className="incoming-banner held-banner row" data-tone="warning" role="status">
      <CirclePause />
      <strong>{t('heldCount', { count: heldIds.length })}</strong>
      <code className="grow truncate">{target}</code>
      <Button size="small" onClick={() => openHeldRequestDialog(traceId, id).catch(showErrorToast)}>
        {t('review')}
      </Button>
      <Button
        size="small"
        variant="ghost"
        title={t('removeBreakpointHint')}
        onClick={() => callHost('taps.setBreakpoint', { id: tapId, hasBreakpoint: false }).catch(showErrorToast)}
      >
        {t('removeBreakpoint')}
      </Button>
    </div>
  )
}

/** One banner for each tap that holds a request. */
export function HeldRequestBanners(): ReactNode {
  const taps = useHostStore((host) => host.taps)
  return taps.map((tap) => <TapBanner key={tap.id} tap={tap} />)
}
