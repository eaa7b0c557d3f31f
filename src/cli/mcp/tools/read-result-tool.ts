import * as z from 'zod'
import type { ResultPager } from '../shared/result-pager'
import { defineTool, type Tool } from '../shared/tool'

export function createReadResultTool(pager: ResultPager): Tool {
  return defineTool({
    name: 'read_result',
    description:
      'Returns one page of a field that was cut from an earlier result, without repeating that call. A field that is not a string is paged as JSON text.',
    inputSchema: z.strictObject({
      resultId: z.string().describe('The resultId in the "truncated" field of the result'),
      field: z.string().describe('The name of the field that was cut'),
      offset: z.int().min(0).default(0).describe('The nextOffset of the result or of the previous page'),
    }),
    annotations: { readOnlyHint: true, openWorldHint: false },
    isPage: true,
    execute: async ({ resultId, field, offset }) => pager.readPage(resultId, field, offset),
  })
}
