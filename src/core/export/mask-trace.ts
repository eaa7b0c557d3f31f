import type { TraceData } from '../trace/format/record'
import { ExportPolicy, maskTraceData, type ExportMaskOptions } from '../trace/masking/export-mask'
import { createMask } from '../trace/masking/mask'
import { Trace } from '../trace/trace'

export interface MaskedTrace {
  trace: Trace
  /** The number of distinct secret-looking values that were masked in the content. */
  maskedCount: number
}

/** Returns the copy of `trace` that others may see. */
export function maskTraceForExport(trace: TraceData, options: ExportMaskOptions): MaskedTrace {
  const { header, records, maskedCount } = maskTraceData(trace, options)
  return { trace: new Trace(header, records), maskedCount }
}

/** For a report that is not written from a trace. */
export function maskTextForExport(text: string, options: ExportMaskOptions): { text: string; maskedCount: number } {
  const policy = new ExportPolicy(options)
  const maskedText = policy.maskText(createMask().maskText(text))
  return { text: maskedText, maskedCount: policy.maskedCount }
}
