import { X } from 'lucide-react'
import { Dialog as Radix } from 'radix-ui'
import type { ReactNode } from 'react'
import { Button } from './button'
import { isComposing } from './field'
import { useRestoreFocus } from './focus'
import { ProblemNotice } from './notice'
import { useComponentText } from './messages'
import { useAsyncAction } from './use-async-action'

interface DialogProps {
  title: string
  description?: string
  onClose(): void
  /** Makes the dialog a form: Enter in a field, or a `type="submit"` button in the footer, calls this. */
  onSubmit?(): void
  footer?: ReactNode
  size?: 'small' | 'normal' | 'large'
  className?: string
  children?: ReactNode
}

/** Open for as long as it is mounted: `{open && <Dialog … />}`. */
export function Dialog(props: DialogProps): ReactNode {
  const { title, description, onClose, onSubmit, footer, size, className = '', children } = props
  const t = useComponentText()
  const restoreFocus = useRestoreFocus()
  const content = (
    <>
      {children && <div className="dialog-body">{children}</div>}
      {footer && <div className="dialog-footer">{footer}</div>}
    </>
  )
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="scrim">
          <Radix.Content
            className={`dialog ${className}`}
            data-size={size}
            onCloseAutoFocus={restoreFocus}
            onEscapeKeyDown={(event) => isComposing(event) && event.preventDefault()}
            // An accidental click outside a form must not discard its input.
            onInteractOutside={(event) => onSubmit && event.preventDefault()}
            {...(!description && { 'aria-describedby': undefined })}
          >
            <div className="dialog-header">
              <Radix.Title>{title}</Radix.Title>
              {description && <Radix.Description className="muted">{description}</Radix.Description>}
            </div>
            {onSubmit ? (
              <form
                style={{ display: 'contents' }}
                onSubmit={(event) => {
                  event.preventDefault()
                  event.stopPropagation()
                  onSubmit()
                }}
              >
                {content}
              </form>
            ) : (
              content
            )}
            <Radix.Close asChild>
              <Button variant="ghost" className="icon-button dialog-close" icon={X} aria-label={t('close')} />
            </Radix.Close>
          </Radix.Content>
        </Radix.Overlay>
      </Radix.Portal>
    </Radix.Root>
  )
}

interface FormDialogProps extends Omit<DialogProps, 'onSubmit' | 'footer'> {
  /** The label of the submit button. */
  action: string
  /** The dialog closes when this resolves, and shows the problem when it rejects. */
  onSubmit(): Promise<unknown>
  /** Called when Cancel is pressed, but not when the dialog is closed in another way. */
  onCancel?(): void
}

export function FormDialog({ action, onSubmit, onCancel, ...dialog }: FormDialogProps): ReactNode {
  const t = useComponentText()
  const { busy, problem, start } = useAsyncAction()
  function cancelForm(): void {
    onCancel?.()
    dialog.onClose()
  }
  const footer = (
    <>
      <ProblemNotice problem={problem} />
      <Button onClick={cancelForm}>{t('cancel')}</Button>
      <Button type="submit" variant="primary" busy={busy}>
        {action}
      </Button>
    </>
  )
  return <Dialog {...dialog} footer={footer} onSubmit={() => start(() => onSubmit().then(dialog.onClose))} />
}
