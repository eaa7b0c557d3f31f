// The window's test files. They are stored as they were typed, so that comments survive and `baton test` can run them.
import { existsSync, statSync } from 'node:fs'
import { basename, join } from 'node:path'
import { createInvalidProblem, getProblemText } from '../../core/common/problem'
import type { TestFileEntry } from '../../core/host-api/tests'
import { decodeTextFile } from '../../core/common/text-file'
import { MAX_TEST_FILE_BYTES, TEST_FILE_SUFFIX } from '../../core/testing/format/file-encoding'
import { withDataLock } from '../system/file-lock'
import {
  createPrivateDirectory,
  listDirectory,
  readFileWithLimit,
  removeFile,
  writeFileAtomically,
} from '../system/files'
import type { HostStateStore } from '../system/state-store'

const MAX_NAME_LENGTH = 50

export interface TestStore {
  getPath(fileName: string): string
  /** Publishes the files that are on disk. */
  reload(): void
  /** Each returns the name of the file that it wrote. See `TestCalls`. */
  create(name: string, text: string): Promise<string>
  save(fileName: string, text: string, baseText: string): Promise<string>
  remove(fileName: string): Promise<void>
}

export const readTestText = (path: string): string => decodeTextFile(readFileWithLimit(path, MAX_TEST_FILE_BYTES), path)

export function openTestStore(dataDir: string, state: HostStateStore): TestStore {
  const directory = join(dataDir, 'tests')

  function getPath(fileName: string): string {
    if (fileName === basename(fileName) && TEST_FILE_SUFFIX.test(fileName)) return join(directory, fileName)
    throw createInvalidProblem(`“${fileName}” is not the name of a test file.`, `“${fileName}”不是测试文件的名称。`)
  }

  function readEntry(fileName: string): TestFileEntry[] {
    const stats = statSync(join(directory, fileName), { throwIfNoEntry: false })
    return stats?.isFile() ? [{ fileName, revision: `${stats.ino} ${stats.size} ${stats.mtimeMs}` }] : []
  }

  function reload(): void {
    try {
      const fileNames = listDirectory(directory).filter((name) => TEST_FILE_SUFFIX.test(name))
      state.setChanged({ tests: fileNames.flatMap(readEntry) })
    } catch (error) {
      state.addNotice(getProblemText(error))
    }
  }

  function findUnusedFileName(name: string): string {
    const words = name
      .replace(TEST_FILE_SUFFIX, '')
      .slice(0, MAX_NAME_LENGTH)
      .match(/[\p{L}\p{M}\p{N}]+/gu) ?? ['test']
    const stem = words.join('-')
    let fileName = `${stem}.test.yaml`
    for (let suffix = 2; existsSync(getPath(fileName)); suffix++) fileName = `${stem}-${suffix}.test.yaml`
    return fileName
  }

  function writeTestFile(text: string, selectFileName: () => string): Promise<string> {
    return withDataLock(dataDir, () => {
      const fileName = selectFileName()
      createPrivateDirectory(directory)
      writeFileAtomically(getPath(fileName), text)
      reload()
      return fileName
    })
  }

  return {
    getPath,
    reload,
    create: (name, text) => writeTestFile(text, () => findUnusedFileName(name)),
    save: (fileName, text, baseText) =>
      writeTestFile(text, () => {
        const path = getPath(fileName)
        const hasConflict = existsSync(path) && ![baseText, text].includes(readTestText(path))
        return hasConflict ? findUnusedFileName(fileName) : fileName
      }),
    remove: (fileName) => withDataLock(dataDir, () => removeFile(getPath(fileName))).then(reload),
  }
}
