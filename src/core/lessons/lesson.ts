import { parseFlow } from '../flow/flow-file'
import type { Flow } from '../trace/format/flow-schema'
import { describeMisnamedFile, findFileName, type LessonFiles } from './lesson-files'
import { isObject, parseJson } from '../common/json'
import { createInvalidProblem, getProblemText, Problem } from '../common/problem'
import { parseWithSchema } from '../common/schema'
import type { Language, LocalizedText } from '../common/localized-text'
import { findLinkTargets, parseLessonPages, type LessonPage } from './pages'
import { emptyStepPlan, LESSON_VERSION, lessonPlanSchema, type LessonPlan, type StepPlan } from './plan'

export type LessonStep = StepPlan & { page: Record<Language, LessonPage> }

export interface Lesson {
  id: string
  title: LocalizedText
  steps: LessonStep[]
  aliases?: LessonPlan['aliases']
  /** Whether it is stored in the data directory, from where it can be deleted. */
  isImported?: boolean
  /** The flow from flow.json, which is shown on the canvas until a step sets `agents`. */
  flow?: Flow
  /** The faults in its files that do not prevent it from opening. */
  warnings?: LocalizedText[]
}

export interface InvalidLesson {
  id: string
  problem: LocalizedText
  isImported?: boolean
}

function parseLessonPlan(text: string, testFileNames: string[]): LessonPlan {
  const json = parseJson(text.trim())
  if (isObject(json) && typeof json.version === 'number' && json.version > LESSON_VERSION)
    throw createInvalidProblem(
      `It has format version ${json.version}, from a newer Baton. Update Baton to open it.`,
      `它的格式版本是 ${json.version}，来自更新的 Baton。请升级 Baton 后再打开。`,
    )
  const plan = parseWithSchema(lessonPlanSchema, json)
  for (const [index, { test }] of plan.steps.entries())
    if (test?.file && !testFileNames.includes(test.file))
      throw createInvalidProblem(
        `steps[${index}].test names ${test.file}, which is not beside lesson.json.`,
        `steps[${index}].test 指定了 ${test.file}，但 lesson.json 所在目录中没有这个文件。`,
      )
  return plan
}

function parseLessonText(text: string, plan: StepPlan[] | undefined): ReturnType<typeof parseLessonPages> {
  const { title, pages } = parseLessonPages(text)
  if (plan && plan.length !== pages.length)
    throw createInvalidProblem(
      `It needs a “##” heading for each step: found ${pages.length}, expected ${plan.length}.`,
      `每个步骤需要一个“##”标题：应有 ${plan.length} 个，实际有 ${pages.length} 个。`,
    )
  for (const [index, page] of pages.entries()) {
    const undefinedTarget = findLinkTargets(page).find((name) => !Object.hasOwn(plan?.[index]?.see ?? {}, name))
    if (undefinedTarget)
      throw createInvalidProblem(
        `The link to #${undefinedTarget} is not a key of steps[${index}].see.`,
        `链接 #${undefinedTarget} 在 steps[${index}].see 中没有对应的名称。`,
      )
  }
  return { title, pages }
}

function findWarnings({ id, files, misnamedFiles = [] }: LessonFiles): LocalizedText[] {
  // Decoding replaces each byte that is not valid UTF-8 with U+FFFD.
  const undecodableFiles = Object.keys(files).filter((name) => files[name]?.includes('\uFFFD'))
  return [
    ...misnamedFiles.map((name) => describeMisnamedFile(`${id}/${name}`)),
    ...undecodableFiles.map((name) => ({
      en: `${id}/${name} has unreadable characters. Save it as UTF-8.`,
      zh: `${id}/${name} 含有无法读取的字符，请用 UTF-8 编码保存。`,
    })),
  ]
}

function createMissingTextProblem({ id, misnamedFiles = [] }: LessonFiles): Error {
  return createInvalidProblem(
    `${id}: A lesson needs its text in en.md or zh-CN.md.${misnamedFiles.map((name) => ` ${name} is not read.`).join('')}`,
    `${id}：课文应放在 en.md 或 zh-CN.md 中。${misnamedFiles.map((name) => `${name} 未被读取。`).join('')}`,
  )
}

/**
 * A missing language falls back to the other one. An error is returned with its file name, and is not thrown, so that
 * the other lessons still load.
 */
export function parseLesson(lessonFiles: LessonFiles): Lesson | InvalidLesson {
  const { id, files, problem, isImported, testFileNames = [] } = lessonFiles
  if (problem) return { id, problem, isImported }

  function parseFile<Value>(name: string, parse: (text: string) => Value): Value | undefined {
    const text = files[findFileName(files, name)]
    try {
      return text === undefined ? undefined : parse(text)
    } catch (error) {
      const { en, zh } = getProblemText(error)
      throw createInvalidProblem(`${id}/${name}: ${en}`, `${id}/${name}：${zh}`)
    }
  }

  try {
    const { steps: plan, aliases } = parseFile('lesson.json', (text) => parseLessonPlan(text, testFileNames)) ?? {}
    const english = parseFile('en.md', (text) => parseLessonText(text, plan))
    const chinese = parseFile('zh-CN.md', (text) =>
      parseLessonText(text, plan ?? english?.pages.map(() => emptyStepPlan)),
    )
    const en = english ?? chinese
    const zh = chinese ?? english
    if (!en || !zh) throw createMissingTextProblem(lessonFiles)
    const steps = en.pages.map((page, index) => ({
      ...(plan?.[index] ?? emptyStepPlan),
      page: { en: page, zh: zh.pages[index] as LessonPage },
    }))
    return {
      id,
      title: { en: en.title ?? id, zh: zh.title ?? id },
      steps,
      aliases,
      isImported,
      flow: parseFile('flow.json', parseFlow),
      warnings: findWarnings(lessonFiles),
    }
  } catch (error) {
    return { id, problem: getProblemText(error), isImported }
  }
}

/** Like `parseLesson`, but throws the problem of an invalid lesson. */
export function parseValidLesson(lessonFiles: LessonFiles): Lesson {
  const lesson = parseLesson(lessonFiles)
  if ('problem' in lesson) throw new Problem(lesson.problem, 'invalid')
  return lesson
}
