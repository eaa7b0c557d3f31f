// Stores the list of students in one file and each result in its own, so that saving a result does not rewrite the others.
import { hash } from 'node:crypto'
import { join } from 'node:path'
import * as z from 'zod'
import { studentResultSchema, studentSchema, type Student } from '../../core/grading/student-result'
import { openDirectoryStore } from '../storage/directory-store'
import { createJsonFormat, openFileStore } from '../storage/file-store'
import { withDataLock } from '../system/file-lock'
import type { NoticeHandler } from '../system/state-store'

const rosterSchema = z.object({ testFileName: z.string().optional(), students: z.array(studentSchema) })
const storedResultSchema = studentResultSchema.extend({ testRevision: z.string().optional() })

export type StoredRoster = z.output<typeof rosterSchema>
export type StoredResult = z.output<typeof storedResultSchema>

export interface GradingStore {
  readonly roster: StoredRoster | undefined
  getResult(student: Student): StoredResult | undefined
  /** Deletes every result except those of `keptStudents`. An undefined `roster` deletes the list. */
  saveRoster(roster: StoredRoster | undefined, keptStudents: Student[]): Promise<void>
  /** If it rejects, the result is kept until the process exits. */
  saveResult(student: Student, result: StoredResult): Promise<void>
  /** Reads the files that another process has changed. */
  reload(): void
}

export const getStudentId = ({ name, url }: Student): string => hash('sha256', JSON.stringify([name, url])).slice(0, 32)

export function openGradingStore(dataDir: string, addNotice: NoticeHandler): GradingStore {
  const directory = join(dataDir, 'grading')
  const rosterFile = openFileStore(join(directory, 'students.json'), createJsonFormat(1, rosterSchema), addNotice)
  const resultFiles = openDirectoryStore(join(directory, 'results'), createJsonFormat(1, storedResultSchema), addNotice)
  const unsavedResults = new Map<string, StoredResult>()
  let roster = rosterFile.read()

  function replaceRoster(newRoster: StoredRoster | undefined, keptStudents: Student[]): void {
    if (newRoster) rosterFile.update(() => newRoster)
    else rosterFile.remove()
    roster = newRoster
    resultFiles.reload()
    const keptIds = new Set(keptStudents.map(getStudentId))
    const storedIds = new Set([...resultFiles.entries.keys(), ...unsavedResults.keys()])
    for (const id of storedIds.difference(keptIds)) {
      resultFiles.remove(id)
      unsavedResults.delete(id)
    }
  }

  return {
    get roster() {
      return roster
    },
    getResult(student) {
      const id = getStudentId(student)
      return unsavedResults.get(id) ?? resultFiles.entries.get(id)
    },
    saveRoster: (newRoster, keptStudents) => withDataLock(dataDir, () => replaceRoster(newRoster, keptStudents)),
    async saveResult(student, result) {
      const id = getStudentId(student)
      unsavedResults.set(id, result)
      await withDataLock(dataDir, () => resultFiles.save(id, result))
      unsavedResults.delete(id)
    },
    reload() {
      roster = rosterFile.reread(roster)
      resultFiles.reload()
    },
  }
}
