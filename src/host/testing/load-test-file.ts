// Reads a test file and the files that its turns send.
import { basename, dirname } from 'node:path'
import { getProblemText } from '../../core/common/problem'
import type { FilePart, Part } from '../../core/protocol/model'
import { createLineProblem } from '../../core/testing/format/line-problem'
import { parseTestFile } from '../../core/testing/format/parse-test-file'
import type { FileReference, TestCase, TestTurn } from '../../core/testing/format/test-case'
import { readTestText } from '../storage/test-store'
import { readFilePart } from '../system/file-part'
import { resolveContainedFile } from '../system/contained-file'

const testDirectoryName = { en: "the test file's directory", zh: '测试文件所在目录' }

async function readReferencedFile(testPath: string, fileName: string, reference: FileReference): Promise<FilePart> {
  const { path, line, filename = basename(path), mediaType, metadata } = reference
  try {
    const part = await readFilePart(resolveContainedFile(dirname(testPath), path, testDirectoryName))
    return { ...part, filename, mediaType: mediaType ?? part.mediaType, metadata }
  } catch (error) {
    throw createLineProblem(fileName, line, getProblemText(error))
  }
}

/** `fileName` names the file in errors and results. Throws an `invalid` Problem with the line of the first error. */
export async function loadTestFile(path: string, fileName = path): Promise<TestCase[]> {
  const tests: TestCase[] = []
  for (const test of parseTestFile(readTestText(path), fileName)) {
    const turns: TestTurn[] = []
    for (const turn of test.turns) {
      const parts: Part[] = []
      for (const part of turn.parts)
        parts.push(part.kind === 'path' ? await readReferencedFile(path, fileName, part) : part)
      turns.push({ ...turn, parts })
    }
    tests.push({ ...test, turns })
  }
  return tests
}
