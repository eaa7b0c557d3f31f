// The tools that start and stop mocks. A mock needs no host once it listens, so it outlives the call that started it.
import * as z from 'zod'
import { faults } from '../../../core/protocol/faults'
import { mockSpeeds } from '../../../core/trace/mock-speed'
import { serveMock, type ServeMockResult } from '../../actions/serve-mock'
import { createInputError } from '../../actions/shared/input-error'
import { sourceSchema } from '../shared/argument-schemas'
import { defineTool, type Tool } from '../shared/tool'

/** The key is the mock's URL. */
export type RunningMocks = Map<string, ServeMockResult>

const annotations = { readOnlyHint: false, destructiveHint: false, openWorldHint: false }

export function createMockTools(mocks: RunningMocks): Tool[] {
  const startMockTool = defineTool({
    name: 'start_mock',
    description:
      'Serves an agent’s recorded exchanges, or the examples of a card, on a loopback port, and returns the URL. The mock runs until stop_mock or until this server exits.',
    inputSchema: z.strictObject({
      source: sourceSchema.describe('A trace id, or the path of a Baton trace, a HAR file or an Agent Card file'),
      agent: z.string().optional().describe('The id or name of the agent, if the trace has several'),
      port: z.int().min(0).max(65_535).optional().describe('A free port is used if this is omitted or in use'),
      speed: z.enum(mockSpeeds).default('full'),
      faults: z.array(z.enum(faults)).optional().describe('The faults to inject'),
    }),
    annotations,
    async execute(input, { getHost, signal }) {
      const mock = await serveMock(getHost, input)
      // A client that has canceled the call never receives the URL, so it could not stop the mock.
      if (signal.aborted) await mock.close()
      else mocks.set(mock.url, mock)
      return { url: mock.url, name: mock.name, messageCount: mock.messageCount }
    },
  })

  const stopMockTool = defineTool({
    name: 'stop_mock',
    description: 'Stops a mock that start_mock has started.',
    inputSchema: z.strictObject({ url: z.string().describe('The URL that start_mock returned') }),
    annotations,
    async execute({ url }) {
      const mock = mocks.get(URL.parse(url)?.origin ?? url)
      if (!mock)
        throw createInputError(`No mock runs at ${url}. Running mocks: ${[...mocks.keys()].join(', ') || 'none'}.`)
      mocks.delete(mock.url)
      await mock.close()
      return { url: mock.url, stopped: true }
    },
  })

  return [startMockTool, stopMockTool]
}
