// Finds the order numbers of the user's orders in a message. They can have any shape, from 7 to SO-2026-0042.
import { normalizeText } from './normalize'
import { getOrderKey, isValidOrderId, markOrderId, removeOrderMarks } from './order-numbers'

/** The rest of a longer message is not read by the agent. */
const MAX_TEXT_LENGTH = 8000
const CONTEXT_LENGTH = 40
/** A shorter code that is typed with other separators than its order's could be something else. */
const MIN_COMPACT_LENGTH = 6

/** A word that ends in a full stop is a token of its own, as in "No.1001". */
const TOKEN_PATTERN = /[A-Za-z]+(?=\.)|[A-Za-z\d]+(?:[-_/.][A-Za-z\d]+)*/g
const LABEL_PREFIX_PATTERN =
  /(?:(?:\borders?|订单|单号)(?: ?(?:numbers?|no\.?|id|编?号码?))?(?: is|是|为)?[ :#]{0,3}|#)$/i
const LABEL_SUFFIX_PATTERN = /^ ?号?(?:订单|单子)/
/** What follows a marked order number in "orders 7 and 8". */
const LIST_PREFIX_PATTERN = /⟧(?: ?[,、&和与] ?| and | or )$/
const MESSAGE_START_PATTERN = /^(?:it'?s |it is |是)?$/i
const CLAUSE_END_PATTERN = /^号? ?(?:$|[,.:;?!。、\n]|(?:and|or|are)\b|[和与都])/
const UNIT_PATTERN =
  /^ ?(?:(?:day|week|month|year|hour|minute|time|dollar|euro|yuan|percent|item|piece|unit)s?\b|[%天日周月年个件次元块台只]|小时|分钟)/i

interface Candidate {
  text: string
  /** The end of the marked text before it, and the start of the text after it. */
  prefix: string
  suffix: string
}

const getCompactKey = (text: string): string => getOrderKey(text).replaceAll('-', '')

/** "SO-2026-0042" and "so2026-7" have the same shape. */
const getShape = (text: string): string => getOrderKey(text).replaceAll(/\d+/g, '0')

const hasLabel = ({ prefix, suffix }: Candidate): boolean =>
  LABEL_PREFIX_PATTERN.test(prefix) || LABEL_SUFFIX_PATTERN.test(suffix)

/** Whether `text` could not be a quantity or ordinary words, unlike "10", "apple" and "a 2024". */
function isDistinctive(text: string): boolean {
  if (!/\d/.test(text)) return false
  return getCompactKey(text).length >= MIN_COMPACT_LENGTH || /^[a-z]\S*$/i.test(text)
}

/** Whether the words around `candidate` show that it is an order number. */
function isOrderContext(candidate: Candidate): boolean {
  const { text, prefix, suffix } = candidate
  if (UNIT_PATTERN.test(suffix)) return false
  if (hasLabel(candidate)) return true
  if (!MESSAGE_START_PATTERN.test(prefix) && !LIST_PREFIX_PATTERN.test(prefix)) return false
  // "1001 is broken" starts with an order number, and "2 keys are broken" does not.
  return /\d{3}/.test(text) || CLAUSE_END_PATTERN.test(suffix)
}

/** Returns a function that marks each order number in a message, in the spelling of `orderIds` if it is one of them. */
export function createOrderNumberMarker(orderIds: string[]): (message: string) => string {
  const idByKey = new Map(orderIds.map((orderId) => [getOrderKey(orderId), orderId]))
  const idsByCompactKey = Map.groupBy(orderIds, getCompactKey)
  const shapes = new Set(orderIds.map(getShape))
  const maxTokenCount = orderIds.reduce((count, orderId) => Math.max(count, orderId.split(' ').length), 4)

  function findKnownId(candidate: Candidate): string | undefined {
    const compactKey = getCompactKey(candidate.text)
    const similarIds = compactKey.length >= MIN_COMPACT_LENGTH ? idsByCompactKey.get(compactKey) : undefined
    const orderId = idByKey.get(getOrderKey(candidate.text)) ?? (similarIds?.length === 1 ? similarIds[0] : undefined)
    return orderId && (isDistinctive(candidate.text) || isOrderContext(candidate)) ? orderId : undefined
  }

  /** A mistyped number is marked too, so that the customer is told that it was not found. */
  function findUnknownId(candidate: Candidate): string | undefined {
    const { text, suffix } = candidate
    if (!/\d/.test(text) || UNIT_PATTERN.test(suffix)) return undefined
    const hasKnownShape = shapes.has(getShape(text))
    const isOrderId = hasKnownShape
      ? /[a-z]/i.test(text) || isOrderContext(candidate)
      : hasLabel(candidate) && text.length >= 4
    return isOrderId ? text.toUpperCase() : undefined
  }

  return (message) => {
    const text = removeOrderMarks(normalizeText(message.slice(0, MAX_TEXT_LENGTH)))
    const tokens = [...text.matchAll(TOKEN_PATTERN)]
    let markedText = ''
    let offset = 0
    for (const [tokenIndex, { index: start }] of tokens.entries()) {
      if (start < offset) continue
      markedText += text.slice(offset, start)
      offset = start
      const prefix = markedText.slice(-CONTEXT_LENGTH)
      // A number that is typed with spaces is several tokens. The shortest candidate is first.
      const candidates = tokens
        .slice(tokenIndex, tokenIndex + maxTokenCount)
        .map((token) => token.index + token[0].length)
        .map((end) => ({ text: text.slice(start, end), prefix, suffix: text.slice(end, end + CONTEXT_LENGTH) }))
        .filter((candidate) => isValidOrderId(candidate.text))
      const match = candidates.findLast(findKnownId) ?? candidates[0]
      const orderId = match && (findKnownId(match) ?? findUnknownId(match))
      if (!orderId) continue
      markedText += markOrderId(orderId)
      offset += match.text.length
    }
    return markedText + text.slice(offset)
  }
}
