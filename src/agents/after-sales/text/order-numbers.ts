// Finds order numbers in text: those that are shaped like the sample orders', and those that are marked, as in ⟦SO-7⟧.
import { normalizeText } from './normalize'

const ORDER_ID_PATTERN = /^(?=.{1,64}$)[A-Za-z\d]+(?:[-_/. ][A-Za-z\d]+)*$/
const MARKED_ID_PATTERN = /⟦[\w/. -]{1,64}⟧/g

const ORDER_NUMBER_PATTERN = new RegExp(
  [
    MARKED_ID_PATTERN.source,
    // After "order" or its Chinese equivalent, the letter prefix is optional.
    String.raw`(?<=(?:[Oo]rder|ORDER|订单|单号)(?: ?(?:number|[Nn]o\.?|ID|id|编?号码?))?(?: is|是|为)?[ :#]{0,3})(?:[A-Za-z][ -]?|[A-Za-z]{2,4}-?)?\d{4,20}(?![\dA-Za-z年])`,
    // Elsewhere it is one letter, so that "a 2024 model" and "WH-1000XM5" do not match.
    String.raw`(?<![A-Za-z\d])(?:[A-Za-z]-?|[A-HJ-Z] )\d{4,20}(?![\dA-Za-z])`,
    String.raw`^#?(?:[a-z] )?\d{4,20}$`,
  ].join('|'),
  'gm',
)

export const isValidOrderId = (text: string): boolean => ORDER_ID_PATTERN.test(text)

/** Ignores case and separators, except that one between digits remains a hyphen: 1-11 is not 11-1. */
export const getOrderKey = (orderId: string): string =>
  orderId
    .toUpperCase()
    .replaceAll(/[^A-Z\d]+/g, '-')
    .replaceAll(/(?<!\d)-|-(?!\d)/g, '')

export const markOrderId = (orderId: string): string => `⟦${orderId}⟧`

export const removeOrderMarks = (text: string): string => text.replaceAll(/[⟦⟧]/g, '')

const toCanonicalId = (match: string): string =>
  match.startsWith('⟦') ? removeOrderMarks(match) : match.replace(/[ #-]/g, '').toUpperCase()

export const extractMarkedOrderNumbers = (text: string): string[] => [
  ...new Set(text.match(MARKED_ID_PATTERN)?.map(removeOrderMarks)),
]

export const extractOrderNumbers = (text: string): string[] => [
  ...new Set(normalizeText(text).match(ORDER_NUMBER_PATTERN)?.map(toCanonicalId)),
]

/** Replaces each order number in `text` with the result of `getReplacement`, which receives its canonical form. */
export const replaceOrderNumbers = (text: string, getReplacement: (orderId: string) => string): string =>
  normalizeText(text).replace(ORDER_NUMBER_PATTERN, (match) => getReplacement(toCanonicalId(match)))
