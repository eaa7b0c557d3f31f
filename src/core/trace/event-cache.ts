// Most events of a stream differ from the one before only in the text of their one part, so the rest is decoded once.
import { findStringEnd } from '../common/json'
import type { AgentEvent, TextPart } from '../protocol/model'
import { ChunkEnvelope } from './format/chunk-envelope'
import type { Payload } from './format/framing'

const TEXT_FIELD_START = /"text":\s*"/

type ArtifactEvent = Extract<AgentEvent, { kind: 'artifact-update' }>

/** Returns undefined unless `event` is an artifact update with one part, which is text. */
function getOnlyText(event: AgentEvent | undefined): string | undefined {
  const parts = event?.kind === 'artifact-update' ? event.artifact.parts : []
  return parts.length === 1 && parts[0]?.kind === 'text' ? parts[0].text : undefined
}

function replaceText(event: ArtifactEvent, text: string): ArtifactEvent {
  const part = { ...(event.artifact.parts[0] as TextPart), text }
  return { ...event, artifact: { ...event.artifact, parts: [part] } }
}

function findTextEnvelope(data: string): ChunkEnvelope | undefined {
  const match = TEXT_FIELD_START.exec(data)
  if (!match) return undefined
  const start = match.index + match[0].length - 1
  return new ChunkEnvelope(data, { start, end: findStringEnd(data, start) + 1 })
}

interface CacheEntry {
  event: ArtifactEvent
  /** The name of the SSE event. */
  eventName: string | undefined
  envelope: ChunkEnvelope
  /** True once a change of the string in `envelope` has been seen to change the text of the decoded part. */
  isVerified: boolean
}

/** For the events of one exchange. A cached event has no new finding, because each is reported once per exchange. */
export class EventCache {
  #entry: CacheEntry | undefined

  /** Returns the result of `decodePayload`, without calling it if that result is known. */
  getEvent(payload: Payload, decodePayload: () => AgentEvent | undefined): AgentEvent | undefined {
    const entry = this.#entry?.eventName === payload.event ? this.#entry : undefined
    const envelopedText = entry?.envelope.readString(payload.data)
    if (entry?.isVerified && envelopedText !== undefined) return replaceText(entry.event, envelopedText)

    const event = decodePayload()
    const text = getOnlyText(event)
    if (event?.kind !== 'artifact-update' || text === undefined) return event
    const envelope = findTextEnvelope(payload.data)
    const isVerified = text === envelopedText && text !== getOnlyText(entry?.event)
    this.#entry = envelope && { event, eventName: payload.event, envelope, isVerified }
    return event
  }
}
