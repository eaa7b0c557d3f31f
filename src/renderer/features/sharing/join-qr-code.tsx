import { encodeQR } from 'qr'
import { useMemo, type ReactNode } from 'react'
import { useSharingText } from './messages'

/** ISO/IEC 18004 requires a margin of four modules. */
const QUIET_ZONE_MODULES = 4

export function JoinQrCode({ joinUrl }: { joinUrl: string }): ReactNode {
  const t = useSharingText()
  const imageUrl = useMemo(() => encodeQR(joinUrl, 'data-url', { border: QUIET_ZONE_MODULES }), [joinUrl])
  return <img className="sharing-qr-code" src={imageUrl} alt={t('qrCode')} draggable={false} />
}
