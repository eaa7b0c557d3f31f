import { useEffect, useState, type ReactNode } from 'react'
import type { LocalizedText } from '../../../../core/common/localized-text'
import { getProblemText } from '../../../../core/common/problem'
import type { ToolSecrets, ToolServer } from '../../../../core/host-api/custom-agent'
import type { CallResult } from '../../../../core/host-api/socket'
import { Button, ProblemNotice } from '../../../components'
import { callHost } from '../../../host-client/host'
import { useCustomAgentText } from './messages'

interface ServerToolsProps {
  agentId?: string
  server: ToolServer
  secrets: ToolSecrets
  /** Shown beside the button. */
  children: ReactNode
}

interface Listing {
  previewId: string
  /** The `server` that was listed, as JSON. */
  serverJson: string
  tools?: CallResult<'customAgents.previewServer'>
  problem?: LocalizedText
}

/** The server is contacted, or its command is run, only when the button is pressed. */
export function ServerTools({ agentId, server, secrets, children }: ServerToolsProps): ReactNode {
  const t = useCustomAgentText()
  const serverJson = JSON.stringify(server)
  const [lastListing, setListing] = useState<Listing>()
  const listing = lastListing?.serverJson === serverJson ? lastListing : undefined
  const pendingId = listing && !listing.tools && !listing.problem ? listing.previewId : undefined
  useEffect(() => {
    if (!pendingId) return undefined
    return () => void callHost('customAgents.cancelPreview', { previewId: pendingId }).catch(() => {})
  }, [pendingId])

  function listTools(): void {
    const previewId = crypto.randomUUID()
    const finishListing = (outcome: Partial<Listing>): void =>
      setListing((current) => (current?.previewId === previewId ? { ...current, ...outcome } : current))
    setListing({ previewId, serverJson })
    callHost('customAgents.previewServer', { id: agentId, previewId, server, secrets }).then(
      (tools) => finishListing({ tools }),
      (error: unknown) => finishListing({ problem: getProblemText(error) }),
    )
  }

  const toolCount = listing?.tools && t('tools', { count: listing.tools.length })
  return (
    <>
      <div className="row">
        <Button size="small" busy={!!pendingId} disabled={!server.target.trim()} onClick={listTools}>
          {t('listTools')}
        </Button>
        {pendingId && (
          <Button size="small" onClick={() => setListing(undefined)}>
            {t('stopListing')}
          </Button>
        )}
        <span className="field-hint grow" role="status">
          {toolCount}
        </span>
        {children}
      </div>
      <ProblemNotice problem={listing?.problem} />
      {!!listing?.tools?.length && (
        <section className="source-preview" aria-label={toolCount} tabIndex={0}>
          <table>
            <tbody>
              {listing.tools.map(({ name, description }) => (
                <tr key={name}>
                  <th scope="row">{name}</th>
                  <td className="tool-description">{description}</td>
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </>
  )
}
