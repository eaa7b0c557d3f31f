// Makes a tap's target appear to have the hosted agents' faults. The tap records the faulty response, which its caller saw.
import { faults as allFaults, LESSON_TOKEN, type Fault } from '../../../core/protocol/faults'
import { getHeaderValue } from '../../../core/protocol/http'
import { getCodec } from '../../../core/protocol/codecs/registry'
import type { Call } from '../../../core/protocol/model'
import { isSendOperation, isStreamingOperation } from '../../../core/protocol/operations'
import type { HttpSender } from '../forwarding/forward'
import type { ProxiedRequest } from '../forwarding/proxied-request'
import { createFaultResponse, createLocalSender } from './local-responses'
import { createTransformingSender } from './response-pipeline'
import { createResponseTransform } from './response-transforms'

function isAffected(fault: Fault, { call, fields }: ProxiedRequest): boolean {
  const operation = call?.operation ?? 'unknown'
  // Baton cannot write the responses of A2A 0.1.
  const canEncode = !!call && !getCodec(call).isClientOnly
  switch (fault) {
    case 'slow':
    case 'cut-stream':
      return isSendOperation(operation) || fields.protocol === 'model' || fields.protocol === 'mcp'
    case 'fail':
    case 'reject':
      return canEncode && isSendOperation(operation)
    case 'demand-token':
      return (
        operation !== 'card' &&
        /^Bearer +(.+)$/i.exec(getHeaderValue(fields.headers, 'authorization') ?? '')?.[1] !== LESSON_TOKEN
      )
    case 'card-404':
      return operation === 'card'
    case 'wrong-address':
      return operation.endsWith('card')
    case 'refuse-stream':
      return operation === 'card' || (canEncode && isStreamingOperation(operation))
    case 'no-artifact':
    case 'never-complete':
      return canEncode && (isSendOperation(operation) || operation === 'subscribe' || operation === 'get')
  }
}

/** Returns those of `enabledFaults` that change this call. */
export function selectFaults(enabledFaults: readonly Fault[], request: ProxiedRequest): Fault[] {
  return allFaults.filter((fault) => enabledFaults.includes(fault) && isAffected(fault, request))
}

/** `faults` is the result of `selectFaults`. */
export function createFaultySender(send: HttpSender, faults: Fault[], call: Call | undefined): HttpSender {
  const localResponse = createFaultResponse(faults, call)
  return createTransformingSender(
    localResponse ? createLocalSender(localResponse) : send,
    createResponseTransform(faults, call),
  )
}
