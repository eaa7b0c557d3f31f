// Recognizes a request that has no meaning without the previous topic of its conversation.
import type { Turn } from '../api'
import { getConversationMemory } from '../shared/conversation/conversation-memory'

export interface FollowUp {
  /** The latest topic that was not itself a follow-up. */
  subject: string
  /** Whether the request asks for more without saying what, as "tell me more" does. */
  isOpenEnded: boolean
}

const MAX_FOLLOW_UP_LENGTH = 120
/** The pronoun must come early: in "What is RAG and how does it work?", the request contains its antecedent. */
const REFERENCE_PATTERN =
  /^(?:(?:and|so|but|ok(?:ay)?),? )?(?:(?!and |or )[a-z']+ ){0,3}(?:it(?! (?:possible|true|\w+ to)\b)|its|they|them|their)\b|^[那么还有，]{0,3}(?:谁.{0,4}|怎么.{0,3}|如何.{0,3})?(?:它|这个(?=[怎是有能要]))/i
const OPEN_ENDED_PATTERN =
  /^(?:(?:please )?(?:tell me more|more(?: details?)?|go on|go deeper|continue|elaborate)(?: about (?:it|that))?(?:,? please)?|再?(?:详细|展开|多)(?:说说|讲讲|说一?点|一点|点)|还有[呢吗]|继续)[.!?。！？]?$/i

export async function findFollowUp(turn: Turn, request: string): Promise<FollowUp | undefined> {
  if (request.length > MAX_FOLLOW_UP_LENGTH) return undefined
  const isOpenEnded = OPEN_ENDED_PATTERN.test(request)
  if (!isOpenEnded && !REFERENCE_PATTERN.test(request)) return undefined
  const { subject } = await getConversationMemory(turn)
  return typeof subject === 'string' ? { subject, isOpenEnded } : undefined
}
