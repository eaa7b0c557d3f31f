import { X } from 'lucide-react'
import { Toast } from 'radix-ui'
import type { ReactNode } from 'react'
import { getProblemText } from '../../core/common/problem'
import { localizeText } from '../i18n/i18n'
import { useComponentText } from './messages'
import { ProgressToasts } from './progress-toast'
import { toneIcons } from './tone'
import { useOverlayStore, type ToastOptions } from './overlay-store'

const removeToast = (id: string): void =>
  useOverlayStore.setState(({ toasts }) => ({ toasts: toasts.filter((toast) => toast.id !== id) }))

/** `getText` is called again when the language changes. A toast replaces an earlier one with the same text. */
export function showToast(getText: () => string, options: ToastOptions = {}): void {
  const id = getText()
  removeToast(id)
  useOverlayStore.setState(({ toasts }) => ({ toasts: [...toasts.slice(-2), { id, getText, ...options }] }))
}

/** A rejection handler: `callHost(…).catch(showErrorToast)`. */
export const showErrorToast = (error: unknown): void =>
  showToast(() => localizeText(getProblemText(error)), { tone: 'danger' })

export function ToastOutlet(): ReactNode {
  const t = useComponentText()
  const toasts = useOverlayStore((overlays) => overlays.toasts)
  return (
    <Toast.Provider label={t('notification')}>
      {toasts.map(({ id, getText, tone = 'neutral', action }) => {
        const Icon = toneIcons[tone]
        return (
          <Toast.Root
            key={id}
            className="toast"
            data-tone={tone}
            duration={tone === 'danger' || tone === 'warning' || action ? 12_000 : 4000}
            onOpenChange={() => removeToast(id)}
          >
            <Icon />
            <Toast.Description className="grow">{getText()}</Toast.Description>
            {action && (
              <Toast.Action
                className="button"
                data-variant="secondary"
                data-size="small"
                altText={action.getLabel()}
                onClick={action.run}
              >
                {action.getLabel()}
              </Toast.Action>
            )}
            <Toast.Close
              className="button icon-button"
              data-variant="ghost"
              data-size="small"
              aria-label={t('dismiss')}
            >
              <X />
            </Toast.Close>
          </Toast.Root>
        )
      })}
      <ProgressToasts />
      <Toast.Viewport className="toasts" label={t('notifications')} />
    </Toast.Provider>
  )
}
