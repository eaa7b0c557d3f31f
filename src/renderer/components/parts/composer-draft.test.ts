import { expect, test } from 'vitest'
import { convertDraftToMessage, removeFile } from './composer-draft'

test('each part has its own metadata, and removing a file removes its metadata', () => {
  const draft = {
    text: 'hi',
    data: '{}',
    files: ['a.txt', 'b.txt'].map((filename) => ({ kind: 'file', filename, bytes: '' })),
    dataMetadata: '{"adk_type": "function_response"}',
    fileMetadata: ['{"page": 1}', '{"page": 2}'],
  }
  const { parts } = convertDraftToMessage(removeFile(draft, 0))
  expect(parts.map(({ metadata }) => metadata)).toEqual([undefined, { adk_type: 'function_response' }, { page: 2 }])
})
