// The handlers of the window's `lessons.*` calls. The Markdown and YAML parsers are loaded on first use.
import { setMostRecent } from '../../core/common/recent-entries'
import type { LessonCalls } from '../../core/host-api/lessons'
import type { CallHandlers } from '../../core/host-api/socket'
import { parseImageUrl, toDataUrl } from '../../core/lessons/asset-path'
import type { TestReport } from '../../core/testing/test-result'
import type { Host } from '../host'
import { listLessons, readLessonAsset, requireLesson } from '../lessons/lesson-directories'

/** A window displays one run, so only the latest few can still be requested. */
const MAX_TEST_RUNS = 16

export function createLessonHandlers(host: Host): CallHandlers<keyof LessonCalls> {
  const { state } = host
  const testRunById = new Map<string, { controller: AbortController; report: Promise<TestReport> }>()

  return {
    'lessons.list': () => listLessons(state).map(({ directory: _directory, ...lessonFiles }) => lessonFiles),
    'lessons.readImage'({ id, url }) {
      const { path, mediaType } = parseImageUrl(url)
      return { dataUrl: toDataUrl(mediaType, readLessonAsset(requireLesson(state, id), path).toString('base64')) }
    },
    async 'lessons.export'(request) {
      const { exportLesson } = await import('../lessons/export-lesson')
      return exportLesson(host, request)
    },
    async 'lessons.import'(request) {
      const { importLesson } = await import('../lessons/imported-lessons')
      return importLesson(state, request)
    },
    async 'lessons.remove'({ id }) {
      const { removeImportedLesson } = await import('../lessons/imported-lessons')
      await removeImportedLesson(state, id)
    },
    'lessons.runTest'(request) {
      const controller = new AbortController()
      const signal = AbortSignal.any([controller.signal, host.closeSignal])
      const report = import('../lessons/run-lesson-test').then(({ runLessonTest }) =>
        runLessonTest(host, request, signal),
      )
      setMostRecent(testRunById, request.runId, { controller, report }, MAX_TEST_RUNS)
      return report
    },
    'lessons.waitForTest': async ({ runId }) => ({ report: await testRunById.get(runId)?.report }),
    'lessons.cancelTest': ({ runId }) => testRunById.get(runId)?.controller.abort(),
  }
}
