// The single file in which a lesson is exported and imported. See docs/lessons.md.
import * as z from 'zod'
import { getBase64ByteLength } from '../common/bytes'
import { isObject } from '../common/json'
import { parseJsonDocument } from '../common/json-document'
import { limits } from '../common/limits'
import { createInvalidProblem, getProblemText } from '../common/problem'
import { parseWithSchema } from '../common/schema'
import { parseTestFile } from '../testing/format/parse-test-file'
import { isFileUrl, isPortableName, MAX_ASSET_BYTES, MAX_ID_LENGTH, parseAssetPath, parseImageUrl } from './asset-path'
import { parseValidLesson, type Lesson } from './lesson'
import { BUNDLE_FORMAT, isLessonFileName, type LessonBundle } from './lesson-files'
import { findImageUrls } from './pages'

export const BUNDLE_VERSION = 1

const bundleSchema = z.object({
  format: z.literal(BUNDLE_FORMAT),
  version: z.literal(BUNDLE_VERSION),
  id: z.string().trim().max(MAX_ID_LENGTH).refine(isPortableName, 'must be a valid directory name'),
  files: z.record(z.string(), z.string()),
  assets: z.record(z.string(), z.string().trim().pipe(z.base64())).default({}),
}) satisfies z.ZodType<LessonBundle>

export const listTestFileNames = ({ steps }: Lesson): string[] => [
  ...new Set(steps.flatMap(({ test }) => test?.file ?? [])),
]

/** Returns the paths of the lesson's images and of the files that its tests send. `files` has the text of the tests. */
export function listAssetPaths(lesson: Lesson, files: LessonBundle['files']): string[] {
  const imagePaths = lesson.steps
    .flatMap(({ page }) => [...findImageUrls(page.en), ...findImageUrls(page.zh)])
    .filter(isFileUrl)
    .map((url) => parseImageUrl(url).path)
  const attachmentPaths = listTestFileNames(lesson)
    .flatMap((name) => parseTestFile(files[name] ?? '', name))
    .flatMap(({ turns }) => turns.flatMap(({ parts }) => parts))
    .flatMap((part) => (part.kind === 'path' ? [parseAssetPath(part.path)] : []))
  return [...new Set([...imagePaths, ...attachmentPaths])].filter((path) => !Object.hasOwn(files, path))
}

export const parseBundledLesson = ({ id, files }: LessonBundle): Lesson =>
  parseValidLesson({ id, files, testFileNames: Object.keys(files).filter(isPortableName) })

function assertSize(name: string, byteCount: number, maxBytes: number): void {
  const megabytes = maxBytes / 2 ** 20
  if (byteCount > maxBytes)
    throw createInvalidProblem(
      `${name} is larger than the limit of ${megabytes} MB.`,
      `${name} 超过了 ${megabytes} MB 的上限。`,
    )
}

/** Throws unless the lesson is valid, and `bundle` has exactly the files that it uses. */
export function assertValidBundle(bundle: LessonBundle): void {
  const { files, assets } = bundle
  for (const [name, text] of Object.entries(files))
    assertSize(name, new TextEncoder().encode(text).length, limits.cardBytes)
  for (const [path, base64] of Object.entries(assets)) assertSize(path, getBase64ByteLength(base64), MAX_ASSET_BYTES)
  const lesson = parseBundledLesson(bundle)
  const testFileNames = listTestFileNames(lesson)
  const assetPaths = new Set(listAssetPaths(lesson, files))
  const missingPath = assetPaths.values().find((path) => !Object.hasOwn(assets, path))
  if (missingPath)
    throw createInvalidProblem(
      `The lesson uses ${missingPath}, which is not in "assets".`,
      `课程用到了 ${missingPath}，但 "assets" 中没有它。`,
    )
  const unusedName =
    Object.keys(files).find((name) => !isLessonFileName(name) && !testFileNames.includes(name)) ??
    Object.keys(assets).find((path) => !assetPaths.has(path))
  if (unusedName !== undefined)
    throw createInvalidProblem(
      `It contains “${unusedName}”, which the lesson does not use. Remove that entry, or export the lesson again.`,
      `其中含有课程没有用到的“${unusedName}”。请删除这一项，或重新导出课程。`,
    )
}

/** Contacts nobody and runs nothing. Throws an `invalid` Problem that names `fileName`. */
export function parseLessonBundle(text: string, fileName: string): LessonBundle {
  const json = parseJsonDocument(text.trim(), fileName)
  try {
    if (!isObject(json) || json.format !== BUNDLE_FORMAT)
      throw createInvalidProblem(
        `This is not an exported lesson: its "format" is not "${BUNDLE_FORMAT}". To use a lesson’s directory, add it under Settings > Files.`,
        `这不是导出的课程：它的 "format" 不是 "${BUNDLE_FORMAT}"。如需使用课程目录，请在“设置 > 文件”中添加。`,
      )
    if (typeof json.version === 'number' && json.version > BUNDLE_VERSION)
      throw createInvalidProblem(
        `It has format version ${json.version}, from a newer Baton. Update Baton to import it.`,
        `它的格式版本是 ${json.version}，来自更新的 Baton。请升级 Baton 后再导入。`,
      )
    const bundle = parseWithSchema(bundleSchema, json)
    assertValidBundle(bundle)
    return bundle
  } catch (error) {
    const { en, zh } = getProblemText(error)
    throw createInvalidProblem(`${fileName}: ${en}`, `${fileName}：${zh}`)
  }
}
