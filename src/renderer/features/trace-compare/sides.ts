import type { Side } from '../../../core/comparison/model/comparison'
import { getCurrentLocale } from '../../i18n/i18n'

export const sideLetters: Record<Side, string> = { left: 'A', right: 'B' }

/** A record of one of the two traces. */
export interface RecordLink {
  side: Side
  seq: number
}

/** Includes seconds, because two runs of one flow often differ in nothing else. */
export const formatStartTime = (time: number): string =>
  new Date(time).toLocaleString(getCurrentLocale(), { dateStyle: 'medium', timeStyle: 'medium' })
