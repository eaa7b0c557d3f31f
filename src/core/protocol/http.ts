export type HeaderList = [name: string, value: string][]

/** `name` must be in lower case. */
export const getHeaderValue = (headers: HeaderList, name: string): string | undefined =>
  headers.find(([key]) => key.length === name.length && key.toLowerCase() === name)?.[1]

export const isEventStream = (headers: HeaderList): boolean =>
  /^\s*text\/event-stream/i.test(getHeaderValue(headers, 'content-type') ?? '')

export const isRedirectStatus = (status: number): boolean => [301, 302, 303, 307, 308].includes(status)

export const isAuthErrorStatus = (status: number | undefined): boolean => status === 401 || status === 403

/** An HTTP request as it is sent. */
export interface WireRequest {
  method: string
  url: string
  headers: HeaderList
  body?: string
}
