// The files of the agents' mocks. A recording is a copy, so it outlives its trace, and it is read only when it is served.
import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import * as z from 'zod'
import { Problem } from '../../core/common/problem'
import { recordSchema } from '../../core/trace/format/record-schema'
import { mockSpeeds } from '../../core/trace/mock-speed'
import { assertValidId, openDirectoryStore } from '../storage/directory-store'
import { createJsonFormat, openFileStore, type FileStore } from '../storage/file-store'
import { withDataLock } from '../system/file-lock'
import type { NoticeHandler } from '../system/state-store'
import { countMessages, mergeRecordings, type Recording } from './recording/recording'

const savedMockSchema = z.object({
  isEnabled: z.boolean(),
  speed: z.enum(mockSpeeds),
  messageCount: z.int().min(0),
  revision: z.string(),
})
export type SavedMock = z.output<typeof savedMockSchema>

export const mockSettingsSchema = savedMockSchema.pick({ isEnabled: true, speed: true }).partial()
export type MockSettings = z.output<typeof mockSettingsSchema>

const recordingFormat = createJsonFormat<Recording>(
  1,
  z.object({ card: z.record(z.string(), z.unknown()).optional(), records: z.array(recordSchema) }),
)

export interface MockStore {
  readonly entries: ReadonlyMap<string, SavedMock>
  reload(): void
  readRecording(id: string): Recording
  /** Also switches the mock on. `defaultCard` is stored if no card has been recorded. */
  addRecording(id: string, recording: Recording, defaultCard: Recording['card']): Promise<void>
  configure(id: string, settings: MockSettings): Promise<void>
  remove(id: string): Promise<void>
}

const createMissingMockError = (id: string): Problem =>
  new Problem({
    en: `The mock of “${id}” has been deleted, or its recording cannot be read. Create the mock again.`,
    zh: `“${id}”的模拟已被删除，或其记录无法读取。请重新创建模拟。`,
  })

export function openMockStore(dataDir: string, addNotice: NoticeHandler): MockStore {
  const directory = join(dataDir, 'mocks')
  const files = openDirectoryStore(directory, createJsonFormat(1, savedMockSchema), addNotice)

  function openRecordingFile(id: string): FileStore<Recording> {
    assertValidId(id)
    return openFileStore(join(directory, 'recordings', `${id}.json`), recordingFormat, addNotice)
  }

  return {
    entries: files.entries,
    reload: files.reload,
    readRecording(id) {
      const recording = openRecordingFile(id).read()
      if (recording) return recording
      const error = createMissingMockError(id)
      addNotice(error.text)
      throw error
    },
    addRecording: (id, added, defaultCard) =>
      withDataLock(dataDir, () => {
        const recording = openRecordingFile(id).update((stored = { records: [] }) => {
          const { card = defaultCard, records } = mergeRecordings(stored, added)
          return { card, records }
        })
        const speed = files.read(id)?.speed ?? 'recorded'
        files.save(id, { isEnabled: true, speed, messageCount: countMessages(recording), revision: randomUUID() })
      }),
    configure: (id, { isEnabled, speed }) =>
      withDataLock(dataDir, () => {
        const stored = files.read(id)
        if (!stored) throw createMissingMockError(id)
        files.save(id, { ...stored, isEnabled: isEnabled ?? stored.isEnabled, speed: speed ?? stored.speed })
      }),
    remove: (id) =>
      withDataLock(dataDir, () => {
        files.remove(id)
        openRecordingFile(id).remove()
      }),
  }
}
