// The window's copy of the host's state, and the calls that change that state.
import { create } from 'zustand'
import { shallow } from 'zustand/shallow'
import { createEmptyHostState, type HostCalls, type HostState } from '../../core/host-api/contract'
import type { CallParams, CallResult } from '../../core/host-api/socket'
import { Problem } from '../../core/common/problem'
import { trackAgentHealth, type AgentHealth } from './agent-health'
import { callSocket, connectWithRetry } from './socket'
import { renameOpenTrace, handleFrame, setExchangeListener } from './trace-cache'

interface HostStoreState extends HostState {
  connected: boolean
  /** By agent id. It is computed in this window, and has no entry for an agent that the window has not called. */
  health: Record<string, AgentHealth>
}

export const useHostStore = create<HostStoreState>(() => ({
  ...createEmptyHostState(),
  connected: false,
  health: {},
}))

/** Most exchanges leave the health as it is, and an update would run the selectors of every node on the canvas. */
function setAgentHealth(agentId: string, agentHealth: AgentHealth): void {
  const { health } = useHostStore.getState()
  if (!shallow(health[agentId], agentHealth)) useHostStore.setState({ health: { ...health, [agentId]: agentHealth } })
}

/** While the socket is disconnected the call stays pending. It runs exactly once after the socket reconnects. */
export async function callHost<Name extends keyof HostCalls>(
  name: Name,
  params: CallParams<Name>,
): Promise<CallResult<Name>> {
  const result = await callSocket(name, params)
  if (name === 'traces.rename') renameOpenTrace(params as CallParams<'traces.rename'>)
  return result
}

const createConnectionProblem = (): Problem =>
  new Problem({
    en: 'This page could not connect to Baton. Open the whole address that “baton serve” printed, with the part after #.',
    zh: '此页面无法连接到 Baton。请打开 “baton serve” 输出的完整地址，包括 # 之后的部分。',
  })

/** Resolves once `useHostStore` holds the host's state. Rejects if the first attempt fails, but continues to retry. */
export function connectHost(token: string | undefined): Promise<void> {
  setExchangeListener((trace, exchangeId) => void trackAgentHealth(trace, exchangeId, setAgentHealth))
  return new Promise((resolve, reject) => {
    if (!token) return reject(createConnectionProblem())
    connectWithRetry(`ws://${location.host}/socket`, token, {
      onState(change) {
        if (Object.keys(change).length) useHostStore.setState({ ...change, connected: true })
        resolve()
      },
      onFrame: handleFrame,
      onDisconnect() {
        useHostStore.setState({ connected: false })
        reject(createConnectionProblem())
      },
    })
  })
}

/** Resolves when the host next connects, even if `connectHost` has rejected before that. */
export function waitForHostConnection(): Promise<void> {
  return new Promise((resolve) => {
    const unsubscribe = useHostStore.subscribe(({ connected }) => {
      if (!connected) return
      unsubscribe()
      resolve()
    })
  })
}
