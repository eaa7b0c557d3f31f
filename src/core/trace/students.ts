// The parties that are the students of a shared agent.
import type { Exchange } from './exchange'

/** No agent id or host has a space, so this prefix cannot name another party. */
const STUDENT_PREFIX = 'student '

export const getStudentParty = (studentName: string): string => STUDENT_PREFIX + studentName

export const isStudentParty = (party: string): boolean => party.startsWith(STUDENT_PREFIX)

/** Whether `party` sent `exchange`, or one of the calls that caused it. */
export function isCausedBy(exchange: Exchange | undefined, party: string): boolean {
  for (let current = exchange; current; current = current.parent) if (current.caller === party) return true
  return false
}
