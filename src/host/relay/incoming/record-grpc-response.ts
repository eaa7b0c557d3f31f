import type { EventEmitter } from 'node:events'
import type { GrpcResponseEvents } from '../../../agents/server/dependencies/server-dependencies'
import type { ExchangeRecorder } from '../../../core/trace/recording/exchange-recorder'
import { agentDisconnectedFailure, callerAbortedFailure } from '../http/failure'

export function recordGrpcResponse(
  response: EventEmitter<GrpcResponseEvents>,
  recording: ExchangeRecorder,
  recordChunk: (text: string) => void,
): void {
  response.on('head', (headers) => recording.response(200, headers))
  response.on('message', (jsonText) => recordChunk(`${jsonText}\n`))
  response.on('trailers', (trailers) => recording.end(undefined, trailers))
  response.on('close', (isResetByAgent) =>
    recording.end(isResetByAgent ? agentDisconnectedFailure : callerAbortedFailure),
  )
}
