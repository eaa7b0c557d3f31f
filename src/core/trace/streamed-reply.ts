// Joins the Messages of an agent that streams one answer as a Message per token.
import { getPartsText, textPart, type Message, type Part } from '../protocol/model'
import { sliceThroughSeq } from './seq'
import { appendText, createTextLog, getTextSnapshot, type TextLog } from './text-log'

/** The statuses of all the Messages share it, because a joined copy in each would take quadratic memory. */
export interface StreamedReply {
  textLog: TextLog
  nonTextParts: { seq: number; part: Part }[]
}

export function appendReplyMessage(reply: StreamedReply, seq: number, { parts }: Message): void {
  appendText(reply.textLog, seq, getPartsText(parts))
  for (const part of parts) if (part.kind !== 'text') reply.nonTextParts.push({ seq, part })
}

export function createStreamedReply(seq: number, firstMessage: Message): StreamedReply {
  const reply: StreamedReply = { textLog: createTextLog(), nonTextParts: [] }
  appendReplyMessage(reply, seq, firstMessage)
  return reply
}

/** Returns the text through `lastSeq` as one part, and then the other parts. */
export function getReplyParts({ textLog, nonTextParts }: StreamedReply, lastSeq: number): Part[] {
  return [
    textPart(getTextSnapshot(textLog, lastSeq)),
    ...sliceThroughSeq(nonTextParts, lastSeq).map(({ part }) => part),
  ]
}
