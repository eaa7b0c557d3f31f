import { ExternalLink, LoaderCircle } from 'lucide-react'
import { useEffect, useRef, type ReactNode } from 'react'
import type { SignInPrompt } from '../../../core/host-api/sign-in'
import { CopyButton, Notice } from '../../components'
import { useLocalize } from '../../i18n/i18n'
import { useSignInText } from './messages'

/** The URL comes from a card, so it opens only from a link that names its host. The shell passes it to the system browser. */
export function SignInPromptView({ prompt }: { prompt: SignInPrompt }): ReactNode {
  const { url, userCode, verificationUrl, warning } = prompt
  const t = useSignInText()
  const localize = useLocalize()
  const linkRef = useRef<HTMLAnchorElement>(null)
  useEffect(() => linkRef.current?.focus(), [])
  const { host, origin } = new URL(url)
  return (
    <div className="sign-in-prompt stack">
      {warning && <Notice tone="warning">{localize(warning)}</Notice>}
      <p>{t('continueAt')}</p>
      <code>{verificationUrl ?? origin}</code>
      {userCode && (
        <>
          <p>{t('enterCode')}</p>
          <div className="row">
            <code className="sign-in-code">{userCode}</code>
            <CopyButton text={userCode} label={t('copyCode')} />
          </div>
        </>
      )}
      <div className="row">
        <a ref={linkRef} className="button" data-variant="primary" href={url} target="_blank" rel="noreferrer">
          <ExternalLink />
          <span className="truncate">{t('openHost', { host })}</span>
        </a>
        <CopyButton text={url} label={t('copyLink')} />
      </div>
      <p className="row" role="status">
        <LoaderCircle className="spin" />
        {t('waiting')}
      </p>
      <p className="field-hint">{t('waitingHint')}</p>
    </div>
  )
}
