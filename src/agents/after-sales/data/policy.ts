import * as z from 'zod'
import { parseJsonDocument } from '../../../core/common/json-document'
import { createInvalidProblem } from '../../../core/common/problem'
import { parseWithSchema } from '../../../core/common/schema'
import type { ExchangePolicy } from './tool-schemas'

const DAYS_PLACEHOLDER = '{exchangeDays}'
/** In Chinese, a number after 月 is a day of the month. */
const STATED_DAY_COUNT_PATTERN = /(?<![\d月]|月 )(\d+)[ -]?(?:(?:calendar )?days?\b|个?(?:自然)?[天日])/gi

const textSchema = z.string().trim().min(1)
const policyFileSchema = z.strictObject({
  fictional: z.boolean().default(false),
  exchangeDays: z.int().min(0),
  text: z.union([textSchema, z.strictObject({ en: textSchema, zh: textSchema })], {
    error: 'must be a string, or {"en": "…", "zh": "…"}',
  }),
})

/** The advice quotes the text and computes with `exchangeDays`, so a difference would make it contradict itself. */
function assertSameDayCount(text: string, exchangeDays: number, fileName: string): void {
  const matches = text.normalize('NFKC').matchAll(STATED_DAY_COUNT_PATTERN)
  const dayCounts = Array.from(matches, (match) => Number(match[1]))
  if (dayCounts.length === 0 || dayCounts.includes(exchangeDays)) return
  throw createInvalidProblem(
    `In ${fileName}, "exchangeDays" is ${exchangeDays}, but "text" says ${dayCounts[0]} days. Write ${DAYS_PLACEHOLDER} in the text where the number belongs.`,
    `${fileName} 中的“exchangeDays”是 ${exchangeDays}，但“text”写的是 ${dayCounts[0]} 天。请在正文中用 ${DAYS_PLACEHOLDER} 代替这个数字。`,
  )
}

/** A policy with one text has it in both languages. */
export function parsePolicy(jsonText: string, fileName: string): ExchangePolicy {
  const { fictional, exchangeDays, text } = parseWithSchema(
    policyFileSchema,
    parseJsonDocument(jsonText, fileName),
    (error) => ({ en: `In ${fileName}: ${error.text.en}`, zh: `${fileName} 有误：${error.text.zh}` }),
  )
  function renderText(template: string): string {
    const renderedText = template.replaceAll(DAYS_PLACEHOLDER, String(exchangeDays))
    assertSameDayCount(renderedText, exchangeDays, fileName)
    return renderedText
  }
  const { en, zh } = typeof text === 'string' ? { en: text, zh: text } : text
  return { fictional, exchangeDays, text: { en: renderText(en), zh: renderText(zh) } }
}
