import * as z from 'zod'
import { isObject, type JsonObject } from '../common/json'

/** Returns the same object, so that every key and every raw number is kept. */
export const metadataSchema = z.custom<JsonObject>(isObject, 'must be a JSON object')
