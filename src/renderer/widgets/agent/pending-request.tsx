import { LoaderCircle } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button } from '../../components'
import { useComponentText } from '../../components/messages'

/** The status of a request that has no response yet, with a button that cancels it. */
export function PendingRequest({ children, onCancel }: { children: ReactNode; onCancel(): void }): ReactNode {
  const t = useComponentText()
  return (
    <div className="row muted" role="status">
      <LoaderCircle className="spin" />
      <span className="grow">{children}</span>
      <Button size="small" onClick={onCancel}>
        {t('cancel')}
      </Button>
    </div>
  )
}
