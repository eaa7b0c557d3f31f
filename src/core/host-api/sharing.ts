// The state and the calls of sharing hosted agents with a class: docs/classes.md. No student's token is in them.
import { createInvalidProblem } from '../common/problem'

export const DEFAULT_REQUESTS_PER_MINUTE = 60
export const MAX_REQUESTS_PER_MINUTE = 6000
const MAX_STUDENT_COUNT = 200
const MAX_NAME_LENGTH = 60

export interface NetworkAddress {
  address: string
  interfaceName: string
  scope: 'private' | 'loopback' | 'public'
}

/** A browser that has chosen a student's name, and waits for the teacher. */
export interface JoinRequestEntry {
  id: string
  /** Also displayed in that browser, so that the teacher can tell who made the request. */
  confirmationCode: string
  ipAddress: string
  /** Another request has this name, or this IP address has requested or holds another name. */
  conflict?: 'name' | 'address'
}

export interface StudentEntry {
  name: string
  /** Set while the student has a token. */
  usage?: { requestCount: number; rateLimitedCount: number }
  joinRequests: JoinRequestEntry[]
}

export interface SharingState {
  joinUrl: string
  agentIds: string[]
  requestsPerMinute: number
  students: StudentEntry[]
}

export interface SharingOptions {
  /** One of `sharing.listAddresses`, or any IPv4 loopback address. */
  address: string
  agentIds: string[]
  /** The text that `parseStudentNames` reads. */
  names: string
  requestsPerMinute: number
}

export interface SharingCalls {
  /** Private addresses come first, and public ones last. */
  'sharing.listAddresses'(request: Record<string, never>): NetworkAddress[]
  'sharing.start'(options: SharingOptions): void
  'sharing.stop'(request: Record<string, never>): void
  /** Closes the students' open requests to each agent that is no longer shared. */
  'sharing.setAgents'(change: { agentIds: string[] }): void
  'sharing.addStudents'(change: { names: string }): void
  /** Ignores a request that no longer exists. Admitting a request declines the others for its name. */
  'sharing.admit'(decision: { requestIds: string[] }): void
  'sharing.decline'(decision: { requestIds: string[] }): void
  /** Invalidates the student's token, closes its open requests and cancels its running tasks. */
  'sharing.revoke'(student: { name: string }): void
}

/** Reads one name from each line. A single line is split at its commas and semicolons. */
export function parseStudentNames(text: string): string[] {
  const lines = text.trim().split(/[\r\n]+/)
  const entries = lines.length > 1 ? lines : text.split(/[,;，；、]/)
  // Invisible characters would make two different names look the same.
  const normalizeName = (entry: string): string =>
    entry
      .toWellFormed()
      .replace(/\p{Cf}/gu, '')
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .normalize()
  return entries.map(normalizeName).filter(Boolean)
}

export function assertValidStudentNames(names: string[]): void {
  if (names.length === 0) throw createInvalidProblem('Enter at least one student’s name.', '请至少填写一位学生的姓名。')
  if (names.length > MAX_STUDENT_COUNT)
    throw createInvalidProblem(
      `A class can have at most ${MAX_STUDENT_COUNT} students, and this one has ${names.length}.`,
      `一个班级最多 ${MAX_STUDENT_COUNT} 位学生，当前有 ${names.length} 位。`,
    )
  const lowerCaseNames = new Set<string>()
  for (const name of names) {
    if (name.length > MAX_NAME_LENGTH)
      throw createInvalidProblem(
        `The name that starts with “${name.slice(0, 20)}” has more than ${MAX_NAME_LENGTH} characters. Put each name on its own line.`,
        `以“${name.slice(0, 20)}”开头的姓名超过 ${MAX_NAME_LENGTH} 个字符。请每行填写一个姓名。`,
      )
    if (lowerCaseNames.has(name.toLowerCase()))
      throw createInvalidProblem(
        `The name “${name}” is in the list twice. Add a number or an initial to one of them.`,
        `姓名“${name}”在名单中出现了两次。请给其中一个加上学号或序号。`,
      )
    lowerCaseNames.add(name.toLowerCase())
  }
}
