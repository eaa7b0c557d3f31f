// The traces that a failed test is compared with: its last passing runs, and the trace that its file was saved from.
import { join } from 'node:path'
import * as z from 'zod'
import { getProblemText } from '../../core/common/problem'
import { withDataLock } from '../system/file-lock'
import type { NoticeHandler } from '../system/state-store'
import { createJsonFormat, openFileStore } from './file-store'

const MAX_BASELINE_COUNT = 2000

const baselineSchema = z.object({
  /** The absolute path of the test file. */
  path: z.string(),
  /** Both are omitted for the trace that the file was saved from. */
  name: z.string().optional(),
  agent: z.string().optional(),
  traceId: z.string(),
})

export type Baseline = z.output<typeof baselineSchema>

export interface BaselineStore {
  /** Oldest first. */
  list(): Baseline[]
  /** Replaces the earlier baselines of the same test and agent. An error is reported as a notice. */
  add(baselines: Baseline[]): Promise<void>
  /** Removes the baselines of the test file at `path`. An error is reported as a notice. */
  remove(path: string): Promise<void>
}

const getBaselineKey = ({ path, name, agent }: Baseline): string => JSON.stringify([path, name, agent])

/** Returns the trace ids for a test, best first: its pass on `agent`, its latest pass on any agent, its file's source. */
export function rankBaselines(baselines: Baseline[], { path, name, agent }: Omit<Baseline, 'traceId'>): string[] {
  const fileBaselines = baselines.filter((baseline) => baseline.path === path).toReversed()
  const passes = fileBaselines.filter((baseline) => baseline.name === name)
  const agentPasses = passes.filter((baseline) => baseline.agent === agent)
  const sources = fileBaselines.filter((baseline) => baseline.name === undefined)
  return [...agentPasses, ...passes, ...sources].map(({ traceId }) => traceId)
}

export function openBaselineStore(dataDir: string, addNotice: NoticeHandler): BaselineStore {
  const format = createJsonFormat(1, z.object({ baselines: z.array(baselineSchema) }))
  const file = openFileStore(join(dataDir, 'test-baselines.json'), format, addNotice)

  async function updateBaselines(change: (baselines: Baseline[]) => Baseline[]): Promise<void> {
    try {
      await withDataLock(dataDir, () => file.update((stored) => ({ baselines: change(stored?.baselines ?? []) })))
    } catch (error) {
      addNotice(getProblemText(error))
    }
  }

  return {
    list: () => file.read()?.baselines ?? [],
    async add(baselines) {
      if (baselines.length === 0) return
      const replacedKeys = new Set(baselines.map(getBaselineKey))
      await updateBaselines((stored) => {
        const kept = stored.filter((baseline) => !replacedKeys.has(getBaselineKey(baseline)))
        return [...kept, ...baselines].slice(-MAX_BASELINE_COUNT)
      })
    },
    remove: (path) => updateBaselines((stored) => stored.filter((baseline) => baseline.path !== path)),
  }
}
