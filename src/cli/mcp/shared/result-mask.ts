// A tool result goes to a third party's model, so it is masked like a file for others.
import type { JsonObject } from '../../../core/common/json'
import { parseExactJson } from '../../../core/common/json-number'
import { ExportPolicy } from '../../../core/trace/masking/export-mask'

export class ResultMask {
  readonly policy = new ExportPolicy({})

  /** Adds the masked values to `maskedCount`, which `fields` has if it was derived from a masked trace. */
  maskResult(fields: { maskedCount?: number }): JsonObject {
    const maskedFields = this.#maskFields(fields)
    if (this.policy.maskedCount === 0) return maskedFields
    // The second pass masks the occurrences that precede the one by which a secret was recognised.
    return { ...this.#maskFields(fields), maskedCount: (fields.maskedCount ?? 0) + this.policy.maskedCount }
  }

  #maskFields(fields: object): JsonObject {
    return parseExactJson(this.policy.maskJson(JSON.stringify(fields))) as JsonObject
  }
}
