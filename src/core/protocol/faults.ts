export const faults = [
  'slow',
  'cut-stream',
  'fail',
  'reject',
  'demand-token',
  'card-404',
  'wrong-address',
  'refuse-stream',
  'no-artifact',
  'never-complete',
] as const

export type Fault = (typeof faults)[number]

/** The token that the `demand-token` fault accepts. It is not a secret: the window displays it. */
export const LESSON_TOKEN = 'open-sesame'

export const SLOW_START_DELAY_MS = 3000
export const SLOW_EVENT_DELAY_MS = 100
export const EVENT_COUNT_BEFORE_DISCONNECT = 2

/** The status message of a task that a fault ends. */
export const faultReasons = {
  fail: {
    en: 'The task failed because the “fail” fault is switched on.',
    zh: '任务失败，因为已打开“失败”故障开关。',
  },
  reject: {
    en: 'The task was rejected because the “reject” fault is switched on.',
    zh: '任务被拒绝，因为已打开“拒绝”故障开关。',
  },
}

/** The `wrong-address` fault is the most common real misconfiguration: the card advertises the server's bind address. */
export const toWildcardUrl = (url: string): string => url.replace(/\/\/(\[.*\]|[^:/]+)/, '//0.0.0.0')
