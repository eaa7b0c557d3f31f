// Records a proxied call. A body that cannot be recorded ends the recording, and never the call.
import { getProblemText } from '../../../core/common/problem'
import type { Finding } from '../../../core/protocol/rules/finding'
import { createFinding } from '../../../core/protocol/rules/registry'
import { getTimestamp } from '../../../core/trace/format/record'
import { createExchangeRecorder } from '../../../core/trace/recording/exchange-recorder'
import { withDecompression } from '../../relay/http/decompress'
import type { ResponseHandler } from '../../relay/http/http-client'
import type { TraceLog } from '../../traces/trace-log'
import type { ProxiedRequest } from './proxied-request'

/** The limit for a response that is not an A2A, model or MCP message, such as a download. */
const MAX_OTHER_RESPONSE_BYTES = 4 * 2 ** 20

export interface RecordingOptions {
  id: string
  parent?: string
  findings?: Finding[]
}

/** Writes the request's record to `log`, and returns a handler that records the response. The handler never throws. */
export function recordProxiedCall(
  log: TraceLog,
  { fields, isBodyOmitted }: ProxiedRequest,
  { id, parent, findings = [] }: RecordingOptions,
): ResponseHandler {
  const maxBytes = fields.protocol === 'http' ? MAX_OTHER_RESPONSE_BYTES : undefined
  const recorder = createExchangeRecorder(log.append, { id, parent, ...fields, maxBytes })
  for (const finding of isBodyOmitted ? [...findings, createFinding('body-not-recorded')] : findings)
    log.append({ type: 'finding', t: getTimestamp(), exchange: id, finding })

  let isRecording = true
  function recordData(bytes: Buffer): void {
    // A deleted trace keeps its later records in memory, where an endless stream would accumulate.
    if (!isRecording || log.isDetached) return
    try {
      log.assertNotFull()
      recorder.data(bytes)
    } catch (error) {
      isRecording = false
      const { en, zh } = getProblemText(error)
      recorder.end({
        cause: 'too-large',
        text: { en: `${en} Baton forwarded the rest without recording it.`, zh: `${zh}其余内容已转发，但未记录。` },
      })
    }
  }
  const handler = withDecompression({ response: recorder.response, data: recordData, end: recorder.end }, () => {})
  return {
    ...handler,
    data(bytes) {
      if (isRecording) handler.data(bytes)
    },
  }
}
