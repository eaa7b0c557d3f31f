// Runs discovery for an address. It uses a scratch trace and a temporary agent id, so nothing is stored.
import { useEffect, useRef, useState } from 'react'
import { A2AClient } from '../../../core/client/a2a-client'
import { createDiscoveryCanceledProblem } from '../../../core/client/discovery/discover'
import type { RemoteAgent } from '../../../core/client/connection/remote-agent'
import type { Credential, SchemeFields } from '../../../core/host-api/agent-entry'
import type { ConnectionOverrides } from '../../../core/client/connection/agent-address'
import type { JsonObject } from '../../../core/common/json'
import { getProblemText } from '../../../core/common/problem'
import type { LocalizedText } from '../../../core/common/localized-text'
import type { Trace } from '../../../core/trace/trace'
import type { RecordingTransport } from '../../../core/trace/recording/transport'
import { callHost } from '../../host-client/host'
import { createTrace, releaseTrace } from '../../host-client/trace-cache'

export interface ConnectionConfig {
  url: string
  providedCard?: JsonObject
  overrides: ConnectionOverrides
  /** Null sends no credential, and undefined sends the saved one. */
  credential: Credential | null | undefined
  /** The changes to the saved credential. */
  schemeChanges?: SchemeFields
  /** Additional origins that the credential may be sent to. */
  grantedOrigins: string[]
}

export interface ConnectionTest {
  trace: Trace
  agent?: RemoteAgent
  problem?: LocalizedText
}

interface ConnectionTestControls {
  connectionTest?: ConnectionTest
  /** An error from `readConfig`, such as an incomplete credential, becomes the `problem` of the result. */
  startTest(readConfig: () => ConnectionConfig): Promise<ConnectionTest | undefined>
  /** Ends a pending test with a `problem`, and keeps its requests on screen. */
  stopTest(): void
  resetTest(): void
}

async function discoverWithConfig(
  transport: RecordingTransport,
  connection: ConnectionConfig,
  savedAgentId: string | undefined,
  signal: AbortSignal,
): Promise<RemoteAgent> {
  const { url, providedCard, credential, schemeChanges, grantedOrigins, overrides } = connection
  const { id } = await callHost('agents.trial', {
    url,
    credential,
    like: savedAgentId,
    schemeChanges,
    origins: grantedOrigins,
  })
  const client = await A2AClient.discover(transport, { id, url, overrides, providedCard }, { signal })
  return client.agent
}

export function useConnectionTest(savedId: string | undefined): ConnectionTestControls {
  const [connectionTest, setConnectionTest] = useState<ConnectionTest>()
  const controllerRef = useRef<AbortController>(undefined)
  const stopControllerRef = useRef<AbortController>(undefined)
  useEffect(() => () => controllerRef.current?.abort(), [])

  const stopTest = (): void => stopControllerRef.current?.abort(createDiscoveryCanceledProblem())

  function resetTest(): void {
    controllerRef.current?.abort()
    setConnectionTest(undefined)
  }

  async function startTest(readConfig: () => ConnectionConfig): Promise<ConnectionTest | undefined> {
    resetTest()
    controllerRef.current = new AbortController()
    const { signal } = controllerRef.current
    stopControllerRef.current = new AbortController()
    const discoverySignal = AbortSignal.any([signal, stopControllerRef.current.signal])
    const transport = createTrace('check', '', { scratch: true })
    const { trace } = transport
    signal.addEventListener('abort', () => releaseTrace(trace))
    setConnectionTest({ trace })
    let result: ConnectionTest
    try {
      result = { trace, agent: await discoverWithConfig(transport, readConfig(), savedId, discoverySignal) }
    } catch (error) {
      result = { trace, problem: getProblemText(error) }
    }
    if (signal.aborted) return undefined
    setConnectionTest(result)
    return result
  }

  return { connectionTest, startTest, stopTest, resetTest }
}
