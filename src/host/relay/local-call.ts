// Records an MCP request that does not use HTTP. See docs/trace-format.md.
import type { LocalCall, OutboundClients } from '../../agents/shared/agent-definition'
import { getProblemText } from '../../core/common/problem'
import type { HeaderList } from '../../core/protocol/http'
import { createExchangeRecorder } from '../../core/trace/recording/exchange-recorder'
import { createRecordSink, type RelayContext } from './relay'

const headers: HeaderList = [['Content-Type', 'application/json']]

export function recordLocalCall(
  context: RelayContext,
  { to, url, message }: Parameters<OutboundClients['recordLocalCall']>[0],
): LocalCall {
  const { from, parent } = context
  const request = { parent, from, to, method: 'CALL', url, headers, body: JSON.stringify(message) }
  const recorder = createExchangeRecorder(createRecordSink(context), { ...request, protocol: 'mcp' })
  return {
    respond(response) {
      try {
        recorder.response(200, headers)
        recorder.data(JSON.stringify(response))
        recorder.end()
      } catch (error) {
        recorder.end({ cause: 'too-large', text: getProblemText(error) })
      }
    },
    fail: (failure) => recorder.end(failure),
  }
}
