// The file that an agent is exported to: its stored format, with optional copies of its tables and notes.
import { basename, relative, sep } from 'node:path'
import * as z from 'zod'
import { resolveUserPath } from '../../agents/shared/system/user-path'
import { assertReadableDirectory } from '../../agents/custom-agent/tools/notes-lookup'
import { listNoteFiles } from '../../agents/shared/search/note-files'
import { isObject } from '../../core/common/json'
import { parseJsonDocument } from '../../core/common/json-document'
import { createInvalidProblem } from '../../core/common/problem'
import { parseWithSchema } from '../../core/common/schema'
import { tableLimits } from '../../core/common/table/table'
import { customAgentSchema, type CustomAgent } from '../../core/host-api/custom-agent'
import { PLAIN_TEXT } from '../../core/trace/masking/body-fields'
import type { ExportMaskOptions } from '../../core/trace/masking/export-mask'
import { REDACTION } from '../../core/trace/masking/placeholder'
import { findSecretLikeSpans } from '../../core/trace/masking/secret-patterns'
import { replaceSpans } from '../../core/trace/masking/spans'
import { readFileWithLimit } from '../system/files'
import { maskFileBytes, runExportMasking, type CredentialSources, type ExportMasker } from './export-masker'
import { maskTableText } from './mask-table'
import { assertValidToolServer } from './tool-server-validation'

const FILE_VERSION = 1
const NOTES_DIRECTORY = 'notes'
/** Base64 adds a third, and the file must fit in one message to the window. */
const MAX_COPIED_BYTES = 16 * 2 ** 20
const SECRET_OPTION_PATTERN = /(?<=\s--?[\w-]*(?:key|token|secret|password)[= ]+)(?:"[^"]*"|'[^']*'|[^\s-]\S*)/gi

/** No segment is empty or starts with a dot, so the path cannot leave the directory that it is joined to. */
const relativePathSchema = z
  .string()
  .refine((path) => path.split('/').every((name) => /^[^.\\:\0][^\\:\0]*$/.test(name)), 'must be a relative path')

const exportFileSchema = z.object({
  custom: customAgentSchema,
  files: z.array(z.object({ path: relativePathSchema, base64: z.base64() })).default([]),
})
export type ExportFile = z.output<typeof exportFileSchema>

interface FileCopy {
  path: string
  bytes: Buffer
}

/** Replaces the agent's paths with those of the copies. */
async function copyFiles(custom: CustomAgent): Promise<{ custom: CustomAgent; files: FileCopy[] }> {
  const files: FileCopy[] = []
  let totalBytes = 0
  function addFile(sourcePath: string, segments: string[]): string {
    const bytes = readFileWithLimit(sourcePath, tableLimits.fileBytes)
    totalBytes += bytes.length
    if (totalBytes > MAX_COPIED_BYTES)
      throw createInvalidProblem(
        `The tables and notes are larger than ${MAX_COPIED_BYTES / 2 ** 20} MB. Export the agent without them.`,
        `表格和笔记超过了 ${MAX_COPIED_BYTES / 2 ** 20} MB。请在导出时不包含它们。`,
      )
    const path = segments.map((name) => name.replace(/^\.|[\\:]/g, '_')).join('/')
    files.push({ path, bytes })
    return path
  }
  const tablePaths = custom.tables?.map(({ path }) => resolveUserPath(path))
  const tables = tablePaths?.map((path, index) => ({ path: addFile(path, [`table-${index + 1}`, basename(path)]) }))
  if (!custom.notesDirectory) return { custom: { ...custom, tables }, files }
  const directory = resolveUserPath(custom.notesDirectory)
  const unreadablePaths: string[] = []
  for (const { path } of await listNoteFiles([directory], unreadablePaths))
    addFile(path, [NOTES_DIRECTORY, ...relative(directory, path).split(sep)])
  assertReadableDirectory(directory, unreadablePaths)
  const hasNotes = files.length > (tables?.length ?? 0)
  return { custom: { ...custom, tables, notesDirectory: hasNotes ? NOTES_DIRECTORY : undefined }, files }
}

function maskCopy({ path, bytes }: FileCopy, masker: ExportMasker): ExportFile['files'][number] {
  const isNote = path.startsWith(`${NOTES_DIRECTORY}/`)
  const fileName = basename(path)
  const maskedBytes = maskFileBytes(bytes, fileName, (text) =>
    isNote ? masker.maskContent(text) : maskTableText(text, fileName, masker),
  )
  return { path, base64: maskedBytes.toString('base64') }
}

function maskAgentTexts(custom: CustomAgent, { maskContent, maskText }: ExportMasker): CustomAgent {
  return {
    ...custom,
    skill: maskContent(custom.skill),
    instructions: maskContent(custom.instructions),
    delegates: custom.delegates.map(maskText),
    replies: custom.replies?.map(({ keywords, question, reply }) => ({
      keywords: maskContent(keywords),
      question: question && maskContent(question),
      reply: maskContent(reply),
    })),
    servers: custom.servers?.map((server) => ({ ...server, target: maskContent(server.target) })),
  }
}

/** A key in a server's command or URL is a credential, so `keepContent` does not keep it. */
function redactServerKeys(custom: CustomAgent): { custom: CustomAgent; redactedCount: number } {
  let redactedCount = 0
  function redactKey(): string {
    redactedCount++
    return REDACTION
  }
  const servers = custom.servers?.map((server) => {
    const target = server.target.replace(SECRET_OPTION_PATTERN, redactKey)
    return { ...server, target: replaceSpans(target, findSecretLikeSpans(target, PLAIN_TEXT), redactKey) }
  })
  return { custom: { ...custom, servers }, redactedCount }
}

export async function formatAgentFile(
  savedAgent: CustomAgent,
  options: ExportMaskOptions & { includesFiles: boolean },
  credentialSources: CredentialSources,
): Promise<{ text: string; maskedCount: number }> {
  const { custom, redactedCount } = redactServerKeys(savedAgent)
  const copied = options.includesFiles ? await copyFiles(custom) : undefined
  const { result: content, maskedCount } = runExportMasking(credentialSources, options, (masker) => ({
    custom: maskAgentTexts(copied?.custom ?? custom, masker),
    files: copied?.files.map((file) => maskCopy(file, masker)),
  }))
  const text = `${JSON.stringify({ version: FILE_VERSION, kind: 'custom', ...content }, null, 2)}\n`
  return { text, maskedCount: redactedCount + maskedCount }
}

export function parseAgentFile(fileName: string, text: string): ExportFile {
  const json = parseJsonDocument(text, fileName)
  if (!isObject(json) || json.kind !== 'custom')
    throw createInvalidProblem(
      `${fileName} is not an exported agent: it is not a JSON object with "kind": "custom".`,
      `${fileName} 不是导出的智能体：它不是含有 "kind": "custom" 的 JSON 对象。`,
    )
  if (Number(json.version) > FILE_VERSION)
    throw createInvalidProblem(
      `${fileName} was written by a newer Baton. Update Baton to import it.`,
      `${fileName} 由更新版本的 Baton 写入。请升级 Baton 后再导入。`,
    )
  const file = parseWithSchema(exportFileSchema, json, ({ text: cause }) => ({
    en: `In ${fileName}: ${cause.en}`,
    zh: `${fileName} 有误：${cause.zh}`,
  }))
  file.custom.servers?.forEach(assertValidToolServer)
  return file
}
