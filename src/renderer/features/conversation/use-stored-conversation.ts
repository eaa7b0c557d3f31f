import { useEffect } from 'react'
import { acquireTrace, releaseTrace } from '../../host-client/trace-cache'
import { updateConversation, useConversation } from '../../state/conversations/conversation-store'
import { showTrace } from '../../state/workspace/active-view'

/** Loads and displays the agent's stored conversation if this window has not opened it. Returns true while it loads. */
export function useStoredConversation(agentId: string): boolean {
  const { trace, traceId } = useConversation(agentId)
  const unloadedTraceId = trace ? undefined : traceId
  useEffect(() => {
    if (!unloadedTraceId) return
    let isCurrent = true
    async function loadConversation(id: string): Promise<void> {
      // This rejects for a trace that has been deleted, and the agent then has no conversation.
      const transport = await acquireTrace(id).catch(() => undefined)
      if (isCurrent) updateConversation(agentId, { trace: transport?.trace })
      if (!transport) return
      if (isCurrent) showTrace(transport.trace)
      releaseTrace(transport.trace)
    }
    void loadConversation(unloadedTraceId)
    return () => {
      isCurrent = false
    }
  }, [agentId, unloadedTraceId])
  return unloadedTraceId !== undefined
}
