import { decodeJsonDocument } from '../../../core/common/json-document'
import { limits } from '../../../core/common/limits'
import { createFileCardSource, type CardSource } from '../workspace/agent-source'

/** Returns undefined unless `file` looks like an Agent Card. It may have syntax errors. */
export async function readCardSource(file: File): Promise<CardSource | undefined> {
  if (file.size > limits.cardBytes) return undefined
  const { isCardText } = await import('../../../core/protocol/card/card-text')
  if (!isCardText(await file.text())) return undefined
  return createFileCardSource(file.name, decodeJsonDocument(await file.bytes(), file.name))
}
