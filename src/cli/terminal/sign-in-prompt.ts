import { once } from 'node:events'
import { getProblemText } from '../../core/common/problem'
import type { SignInPrompt } from '../../core/host-api/sign-in'
import { printProgress } from './output'

/** Prints where to sign in. The URL comes from a card, so the browser opens only after the user presses Enter. */
export async function printSignInPrompt(
  { url, userCode, warning }: SignInPrompt,
  providerOrigins: string[],
  endSignal: AbortSignal,
): Promise<void> {
  printProgress(`To sign in at ${new URL(url).host}, open this URL in a browser:\n  ${url}`)
  if (userCode) printProgress(`Enter or confirm this code there: ${userCode}`)
  const otherOrigins = providerOrigins.filter((origin) => origin !== new URL(url).origin)
  if (otherOrigins.length > 0)
    printProgress(
      `The sign-in also uses ${otherOrigins.join(', ')}, which can obtain your tokens. Continue only if you trust that.`,
    )
  if (warning) printProgress(warning.en)
  const isInteractive = process.stdin.isTTY && process.stderr.isTTY
  printProgress(isInteractive ? 'Press Enter to open it, or Ctrl-C to cancel.' : 'Waiting. Press Ctrl-C to cancel.')
  if (!isInteractive) return
  try {
    // Enter opens the URL again, in case the user has closed the tab.
    while (!endSignal.aborted) {
      await once(process.stdin, 'data', { signal: endSignal })
      const { default: openUrl } = await import('open')
      await openUrl(url)
    }
  } catch (error) {
    if (!endSignal.aborted)
      printProgress(`Could not start a browser (${getProblemText(error).en}). Open the URL yourself.`)
  } finally {
    process.stdin.pause()
  }
}
