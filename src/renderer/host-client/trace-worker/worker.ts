// The entry of the worker thread. It answers each request with any number of progress messages and then its outcome.
import type { LocalizedText } from '../../../core/common/localized-text'
import { getProblemText } from '../../../core/common/problem'
import { traceJobs, type TraceJobs } from './jobs'

export interface JobRequest {
  name: keyof TraceJobs
  params: unknown
}

export type JobMessage =
  | { kind: 'progress'; fraction: number }
  | { kind: 'result'; result: unknown }
  | { kind: 'problem'; text: LocalizedText }

const sendMessage = (message: JobMessage): void => postMessage(message)

async function runJob({ name, params }: JobRequest): Promise<void> {
  try {
    const result = await traceJobs[name](params as never, (fraction) => sendMessage({ kind: 'progress', fraction }))
    sendMessage({ kind: 'result', result })
  } catch (error) {
    sendMessage({ kind: 'problem', text: getProblemText(error) })
  }
}

addEventListener('message', ({ data }: MessageEvent<JobRequest>) => void runJob(data))
