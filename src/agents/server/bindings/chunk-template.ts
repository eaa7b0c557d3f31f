// The chunks of a streamed text differ only in that text, so the JSON around it is encoded once and reused.
import { randomUUID } from 'node:crypto'
import type { AgentEvent, Part } from '../../../core/protocol/model'

type EventFormatter = (event: AgentEvent) => string
type ArtifactEvent = Extract<AgentEvent, { kind: 'artifact-update' }>

/** A formatted chunk without its text, and the fields of the chunks that it fits. */
interface ChunkTemplate {
  name?: string
  mediaType?: string
  prefix: string
  suffix: string
}

/** Returns the only part of a chunk that appends text and has no metadata, or undefined for any other chunk. */
function getAppendedPart({ artifact, append, lastChunk }: ArtifactEvent): (Part & { kind: 'text' }) | undefined {
  const part = artifact.parts[0]
  if (!append || lastChunk || artifact.metadata || artifact.parts.length > 1) return undefined
  return part?.kind === 'text' && !part.metadata ? part : undefined
}

function createTemplate(event: ArtifactEvent, { mediaType }: Part, formatEvent: EventFormatter): ChunkTemplate {
  const marker = randomUUID()
  const artifact = { ...event.artifact, parts: [{ kind: 'text', text: marker, mediaType } as const] }
  const [prefix = '', suffix = ''] = formatEvent({ ...event, artifact }).split(JSON.stringify(marker))
  return { name: artifact.name, mediaType, prefix, suffix }
}

/** Returns a function with the results of `formatEvent`, for the events of one hosted task. */
export function cacheChunkTemplate(formatEvent: EventFormatter): EventFormatter {
  const templatesByArtifactId = new Map<string, ChunkTemplate>()
  return (event) => {
    if (event.kind !== 'artifact-update') return formatEvent(event)
    const part = getAppendedPart(event)
    if (!part) return formatEvent(event)
    const { artifactId, name } = event.artifact
    let template = templatesByArtifactId.get(artifactId)
    if (!template || template.name !== name || template.mediaType !== part.mediaType) {
      template = createTemplate(event, part, formatEvent)
      templatesByArtifactId.set(artifactId, template)
    }
    return template.prefix + JSON.stringify(part.text) + template.suffix
  }
}
