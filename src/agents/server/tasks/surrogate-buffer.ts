// An agent that slices text can end a chunk inside a surrogate pair. Half of a pair is not valid Unicode: protobuf
// rejects it, and the JSON parsers of other languages replace it. So it is sent with the artifact's next chunk.
import type { Part } from '../../../core/protocol/model'
import type { AgentOutput } from '../../shared/agent-definition'

type ArtifactOutput = Extract<AgentOutput, { kind: 'artifact' }>
type TextPart = Extract<Part, { kind: 'text' }>

const HIGH_SURROGATE = /^[\ud800-\udbff]$/

export interface SurrogateBuffer {
  /** Returns `chunk` with the buffered half at its start, and without a first half at its end. */
  alignChunk(chunk: ArtifactOutput): ArtifactOutput
  /** Returns a chunk for each half that no chunk has completed. */
  flushChunks(): ArtifactOutput[]
}

export function createSurrogateBuffer(): SurrogateBuffer {
  const pendingParts = new Map<string, TextPart>()

  function prependPendingPart(chunk: ArtifactOutput): ArtifactOutput {
    const pendingPart = pendingParts.get(chunk.id)
    if (!pendingPart) return chunk
    pendingParts.delete(chunk.id)
    if (chunk.replace) return chunk
    const [firstPart, ...otherParts] = chunk.parts
    if (firstPart?.kind !== 'text') return { ...chunk, parts: [pendingPart, ...chunk.parts] }
    return { ...chunk, parts: [{ ...firstPart, text: pendingPart.text + firstPart.text }, ...otherParts] }
  }

  return {
    alignChunk(output) {
      const chunk = prependPendingPart(output)
      const lastPart = chunk.parts.at(-1)
      if (chunk.last || lastPart?.kind !== 'text' || !HIGH_SURROGATE.test(lastPart.text.slice(-1))) return chunk
      pendingParts.set(chunk.id, { kind: 'text', text: lastPart.text.slice(-1), mediaType: lastPart.mediaType })
      return { ...chunk, parts: chunk.parts.with(-1, { ...lastPart, text: lastPart.text.slice(0, -1) }) }
    },
    flushChunks: () => [...pendingParts].map(([id, part]) => ({ kind: 'artifact', id, parts: [part] })),
  }
}
