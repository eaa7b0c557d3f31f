// Reads cards and lists of agents from local files.
import { existsSync, statSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { isEntryUrl } from '../../../core/client/registry/entry-url'
import { isObject, type JsonObject } from '../../../core/common/json'
import { decodeJsonDocument, parseJsonDocument } from '../../../core/common/json-document'
import { limits } from '../../../core/common/limits'
import { createInvalidProblem } from '../../../core/common/problem'
import { isCardLike } from '../../../core/protocol/card/card'
import { readFileWithLimit } from '../../system/files'

/** Starts with `/`, `./`, `../`, `~/` or a Windows drive letter. */
const EXPLICIT_PATH_PATTERN = /^(?:\.{0,2}|~|[a-z]:)[\\/]/i
/** Ends in `.json`, and has neither a port nor the path of a served card. */
const JSON_PATH_PATTERN = /^(?!.*\/\.well-known\/)[^:]*\.json$/i

/** Matches a first segment that is `localhost`, a port, an IPv4 address or a domain name. */
const HOST_SEGMENT_PATTERN = /^(?:localhost|\d{2,5}|\d+(?:\.\d+){3}|(?:[\p{L}\p{N}_-]+\.)+\p{L}[\p{L}\p{N}-]+)(?=\/)/iu

/** `example.com/card.json` starts with a host, unless a directory is named `example.com`. */
function startsWithHost(source: string): boolean {
  const hostSegment = HOST_SEGMENT_PATTERN.exec(source)?.[0]
  return hostSegment !== undefined && !existsSync(hostSegment)
}

/** Returns the path that `source` names, even if no file is there, or undefined for a URL, a host or an entry URL. */
export function parseFilePath(source: string): string | undefined {
  if (isEntryUrl(source)) return undefined
  if (source.startsWith('file://')) return fileURLToPath(source)
  if (source.includes('://')) return undefined
  const isExistingFile = existsSync(source) && statSync(source).isFile()
  const isJsonPath = JSON_PATH_PATTERN.test(source.trim()) && !startsWithHost(source.trim())
  return isExistingFile || EXPLICIT_PATH_PATTERN.test(source) || isJsonPath ? source : undefined
}

export function readJsonFile(path: string, maxBytes = limits.cardBytes): unknown {
  return parseJsonDocument(decodeJsonDocument(readFileWithLimit(path, maxBytes), path), path)
}

export function readCardFile(path: string): JsonObject {
  const json = readJsonFile(path)
  if (isObject(json) && isCardLike(json)) return json
  throw createInvalidProblem(
    `${path} is not an Agent Card: it has no skills, capabilities or endpoint. If it is a list of agents, read it with “baton discover”.`,
    `${path} 不是 Agent Card：其中没有技能、能力或端点。如果它是智能体列表，请用“baton discover”读取。`,
  )
}
