// Collects a lesson and the files that it uses into one bundle, with no credential.
import { parseJson, type JsonObject } from '../../core/common/json'
import { createInvalidProblem, Problem } from '../../core/common/problem'
import { maskFlowCredentials } from '../../core/flow/agent-urls'
import { serializeFlow } from '../../core/flow/flow-file'
import type { AgentEntry } from '../../core/host-api/agent-entry'
import type { CallParams, CallResult } from '../../core/host-api/socket'
import { addAliases, listFlowAgents, listStepAgents } from '../../core/lessons/aliases'
import { toPortableName } from '../../core/lessons/asset-path'
import { assertValidBundle, BUNDLE_VERSION, listAssetPaths, listTestFileNames } from '../../core/lessons/bundle'
import { parseValidLesson, type Lesson } from '../../core/lessons/lesson'
import { BUNDLE_FORMAT, findFileName, MAX_BUNDLE_BYTES, type LessonBundle } from '../../core/lessons/lesson-files'
import { LESSON_VERSION } from '../../core/lessons/plan'
import { maskFileBytes, runExportMasking, type ExportMasker } from '../agent-registry/export-masker'
import { maskTableText } from '../agent-registry/mask-table'
import type { Host } from '../host'
import { readTestText } from '../storage/test-store'
import { readLessonAsset, requireLesson, resolveLessonFile } from './lesson-directories'

/** Declares an alias for each agent of the lesson that another Baton does not have. */
function declareLocalAgents(files: LessonBundle['files'], lesson: Lesson, agents: AgentEntry[]): void {
  const ids = [...lesson.steps.flatMap(listStepAgents), ...listFlowAgents(lesson.flow)]
  const localAgents = agents.filter(({ kind }) => kind !== 'built-in')
  const aliases = addAliases(lesson, ids, localAgents)
  if (Object.keys(aliases).length === Object.keys(lesson.aliases ?? {}).length) return
  const fileName = findFileName(files, 'lesson.json')
  const planText = files[fileName]
  const plan = planText ? (parseJson(planText.trim()) as JsonObject) : { steps: lesson.steps.map(() => ({})) }
  files[fileName] = `${JSON.stringify({ version: LESSON_VERSION, aliases, steps: plan.steps }, null, 2)}\n`
}

/** A test can send any file, so an asset that is not a valid table is masked as text, and a binary one is unchanged. */
function maskAsset(path: string, bytes: Buffer, masker: ExportMasker): Buffer {
  const isTable = /\.(?:csv|tsv|json)$/i.test(path)
  const tableBytes = isTable ? maskIfReadable(bytes, path, (text) => maskTableText(text, path, masker)) : undefined
  return tableBytes ?? maskIfReadable(bytes, path, masker.maskText) ?? bytes
}

function maskIfReadable(bytes: Buffer, path: string, maskFileText: (text: string) => string): Buffer | undefined {
  try {
    return maskFileBytes(bytes, path, maskFileText)
  } catch (error) {
    if (error instanceof Problem) return undefined
    throw error
  }
}

function assertImportableSize(bundle: LessonBundle): void {
  if (Buffer.byteLength(JSON.stringify(bundle, null, 2)) < MAX_BUNDLE_BYTES) return
  const megabytes = MAX_BUNDLE_BYTES / 2 ** 20
  throw createInvalidProblem(
    `The exported lesson would be larger than the limit of ${megabytes} MB. Use smaller images.`,
    `导出的课程会超过 ${megabytes} MB 的上限。请使用更小的图片。`,
  )
}

export function exportLesson(host: Host, request: CallParams<'lessons.export'>): CallResult<'lessons.export'> {
  const storedLesson = requireLesson(host.state, request.id)
  const lesson = parseValidLesson(storedLesson)
  const files = { ...storedLesson.files }
  for (const name of listTestFileNames(lesson)) files[name] = readTestText(resolveLessonFile(storedLesson, name))
  // An agent's address may omit its scheme, so masking the text would miss its password.
  if (lesson.flow) files[findFileName(files, 'flow.json')] = serializeFlow(maskFlowCredentials(lesson.flow))
  declareLocalAgents(files, lesson, host.state.current.agents)

  const assets = listAssetPaths(lesson, files).map((path) => ({ path, bytes: readLessonAsset(storedLesson, path) }))
  const { result: content, maskedCount } = runExportMasking(host, request, (masker) => ({
    files: Object.fromEntries(Object.entries(files).map(([name, text]) => [name, masker.maskText(text)])),
    assets: Object.fromEntries(
      assets.map(({ path, bytes }) => [path, maskAsset(path, bytes, masker).toString('base64')]),
    ),
  }))

  const id = toPortableName(lesson.id)
  const bundle: LessonBundle = { format: BUNDLE_FORMAT, version: BUNDLE_VERSION, id, ...content }
  assertImportableSize(bundle)
  assertValidBundle(bundle)
  return { bundle, maskedCount }
}
