// The ids of tasks and contexts are version 7 UUIDs, which start with their time and have 74 random bits. The rows of
// one transaction then share the last page of each index, whereas random ids would change one page for each row.
import { randomUUIDv7 } from 'node:crypto'

const UUID_V7 = /^[\da-f]{8}-[\da-f]{4}-7[\da-f]{3}-[\da-f]{4}-[\da-f]{12}$/

export const createTimeOrderedId = (): string => randomUUIDv7()

export const isTimeOrderedId = (id: unknown): boolean => typeof id === 'string' && UUID_V7.test(id)
