import { InvalidArgumentError, Option, type Command } from 'commander'
import { taskStates, type TaskState } from '../../core/protocol/model'
import { addSaveOption, parseId, type SaveOptions } from '../terminal/message-options'
import { addConnectionOptions, toAgentConnection, type ConnectionOptions } from '../terminal/options'
import { printAuthorizationRequest, printProgress } from '../terminal/output'
import { runCommand } from '../terminal/run-command'
import { createInterruptSignal } from '../terminal/signals'
import { formatTable } from '../terminal/table'
import { registerPushConfigCommands } from './task/push-config'
import { addAgentCommand, addTaskCommand } from './task/subcommand'

interface TaskCommandOptions extends ConnectionOptions, SaveOptions {
  history?: number
}

interface ListCommandOptions extends ConnectionOptions {
  context?: string
  state?: TaskState
  since?: string
  limit?: number
  history: number
  artifacts?: boolean
}

type TaskOperationName = 'getTask' | 'cancelTask' | 'subscribeToTask'

/** The protocol's counts are 32-bit integers. */
const COUNT_PATTERN = /^\d{1,9}$/
const ISO_DATE_PREFIX = /^\d{4}-\d\d-\d\d/

function parseCount(text: string, minimum: number): number {
  if (COUNT_PATTERN.test(text) && Number(text) >= minimum) return Number(text)
  throw new InvalidArgumentError(`Give an integer from ${minimum} to 999999999.`)
}

function parseTimestamp(text: string): string {
  const [date] = ISO_DATE_PREFIX.exec(text) ?? []
  // `Date` accepts a day such as February 30, and moves it into the next month.
  const isValid = date && new Date(date).toJSON()?.startsWith(date) && !Number.isNaN(Date.parse(text))
  if (isValid) return new Date(text).toISOString()
  throw new InvalidArgumentError('Give an ISO 8601 time, such as 2027-01-08T09:30:00Z.')
}

const createHistoryOption = (description: string): Option =>
  new Option('--history <count>', description).argParser((text) => parseCount(text, 0))

export function registerCommand(program: Command): void {
  const task = program.command('task').description('get, list, cancel or follow an agent’s tasks')

  const get = addTaskCommand(task, 'get', 'print a task as it is now')
  addSaveOption(get).addOption(createHistoryOption('request this many of the task’s latest messages'))
  addConnectionOptions(get).action(createTaskAction('getTask'))

  const list = addAgentCommand(task, 'list', 'list the tasks, from every page')
    .option('--context <id>', 'list only the tasks of this context', parseId)
    .addOption(
      new Option('--state <state>', 'list only the tasks in this state').choices(
        taskStates.filter((state) => state !== 'unknown'),
      ),
    )
    .option('--since <time>', 'list only the tasks whose status changed after this time', parseTimestamp)
    .option('--limit <count>', 'stop after this many tasks', (text) => parseCount(text, 1))
    .addOption(createHistoryOption('include this many messages of each task in the JSON').default(0))
    .option('--artifacts', 'include the artifacts in the JSON')
  addConnectionOptions(list).action(runListCommand)

  addConnectionOptions(addTaskCommand(task, 'cancel', 'cancel a task')).action(createTaskAction('cancelTask'))

  const subscribe = addTaskCommand(task, 'subscribe', 'follow a task until it ends or asks for input')
  addConnectionOptions(addSaveOption(subscribe)).action(createTaskAction('subscribeToTask'))

  registerPushConfigCommands(task)
}

function createTaskAction(operationName: TaskOperationName) {
  return async (agent: string, taskId: string, options: TaskCommandOptions): Promise<void> => {
    const [operations, { createTaskPrinter }, { toTaskOutput }] = await Promise.all([
      import('../actions/task-operations'),
      import('../terminal/task-printer'),
      import('../terminal/task-output'),
    ])
    await runCommand(options, async (getHost) => {
      const taskPrinter = options.json ? undefined : createTaskPrinter()
      const result = await operations[operationName](getHost, {
        ...toAgentConnection(agent, options),
        taskId,
        historyLength: options.history,
        outputDirectory: options.save,
        signal: createInterruptSignal(),
        progressListener: taskPrinter ?? { onFinding: printAuthorizationRequest },
      })
      if (options.history) taskPrinter?.printHistory(result)
      taskPrinter?.printSummary(result)
      const output = toTaskOutput(result, { acceptsRunning: operationName === 'getTask' })
      if (operationName !== 'cancelTask') return output
      return { ...output, outcome: result.task.state === 'canceled' ? 'completed' : 'failed' }
    })
  }
}

async function runListCommand(agent: string, options: ListCommandOptions): Promise<void> {
  const { listTasks } = await import('../actions/task-operations')
  await runCommand(options, async (getHost) => {
    const tasks = await listTasks(getHost, {
      ...toAgentConnection(agent, options),
      query: {
        contextId: options.context,
        state: options.state,
        statusTimestampAfter: options.since,
        historyLength: options.history,
        includeArtifacts: options.artifacts,
      },
      maxCount: options.limit,
      signal: createInterruptSignal(),
    })
    if (tasks.length === 0 && !options.json)
      printProgress('The agent listed no task. An agent may list only its caller’s own tasks, or those of a --context.')
    const json = { tasks: tasks.map((task) => ({ taskId: task.id, state: task.status.state, ...task })) }
    const rows = tasks.map(({ id, status, contextId }) => [id, status.state, status.timestamp, contextId])
    return { json, text: options.json ? '' : formatTable(rows), outcome: 'completed' }
  })
}
