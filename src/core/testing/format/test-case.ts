// A test after parsing.
import type { Part } from '../../protocol/model'
import type { Flow } from '../../trace/format/flow-schema'
import type { Expectations, TurnFields } from './test-schema'
import type { FieldPath } from './yaml-document'

/** A file part whose content is in a file. `path` is relative to the test file's directory. */
export interface FileReference extends Pick<Part, 'mediaType' | 'metadata'> {
  kind: 'path'
  path: string
  filename?: string
  line: number
}

export interface TestTurn<TurnPart = Part> extends Omit<TurnFields, 'send' | 'data' | 'files' | 'parts' | 'expect'> {
  line: number
  parts: TurnPart[]
  expect: Expectations
  /** `path` is relative to `expect`. */
  getExpectationLine(path: FieldPath): number
}

/** `agent` is undefined if the file leaves it to `--agent`. `flow` is a name, a path or an inline flow. */
export type TestTarget = { kind: 'agent'; agent?: string } | { kind: 'flow'; flow: string | Flow }

export interface TestCase<TurnPart = Part> {
  file: string
  line: number
  name: string
  target: TestTarget
  /** The line that names the target. */
  targetLine: number
  /** The `Accept-Language` value of the requests. */
  language?: string
  /** The limit for each turn. */
  timeoutSeconds: number
  turns: TestTurn<TurnPart>[]
}

/** A test whose files have not been read. */
export type ParsedTestCase = TestCase<Part | FileReference>
