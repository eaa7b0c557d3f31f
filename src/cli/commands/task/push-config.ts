import { Option, type Command } from 'commander'
import type { PushConfig } from '../../../core/protocol/operations'
import type { PushConfigParams, PushConfigSummary } from '../../actions/push-configs'
import { createInputError } from '../../actions/shared/input-error'
import { parseId } from '../../terminal/message-options'
import { addConnectionOptions, toAgentConnection, type ConnectionOptions } from '../../terminal/options'
import { printProgress } from '../../terminal/output'
import { runCommand } from '../../terminal/run-command'
import { createInterruptSignal } from '../../terminal/signals'
import { formatTable } from '../../terminal/table'
import { addTaskCommand } from './subcommand'

interface CreateCommandOptions extends ConnectionOptions {
  id?: string
  token?: string
  authorization?: string
}

const loadActions = () => import('../../actions/push-configs')

export function registerPushConfigCommands(task: Command): void {
  const parent = task.command('push-config').description('manage the webhooks that receive a task’s updates')
  const addConfigCommand = (name: string, description: string): Command =>
    addTaskCommand(parent, name, description).argument('<config>', 'the configuration’s id', parseId)

  const create = addTaskCommand(parent, 'create', 'add a webhook to a task')
    .argument('<url>', 'the webhook’s URL')
    .option('--id <id>', 'use this id for the configuration', parseId)
    .addOption(
      new Option('--token <token>', 'a token for the agent to send with each notification').env('BATON_PUSH_TOKEN'),
    )
    .addOption(
      new Option('--authorization <value>', 'each notification’s Authorization header, such as "Bearer SECRET"').env(
        'BATON_PUSH_AUTHORIZATION',
      ),
    )
  addConnectionOptions(create).action(runCreateCommand)
  addConnectionOptions(addConfigCommand('get', 'print one webhook')).action(runGetCommand)
  addConnectionOptions(addTaskCommand(parent, 'list', 'list the webhooks, from every page')).action(runListCommand)
  addConnectionOptions(addConfigCommand('delete', 'delete a webhook')).action(runDeleteCommand)
}

const toParams = (agent: string, taskId: string, options: ConnectionOptions): PushConfigParams => ({
  ...toAgentConnection(agent, options),
  taskId,
  signal: createInterruptSignal(),
})

const formatConfigs = (configs: PushConfigSummary[]): string => formatTable(configs.map(({ id, url }) => [id, url]))

/** This is not a commander parser, because commander's error message includes the value. */
function parseAuthorization(value: string | undefined): PushConfig['authentication'] {
  if (!value) return undefined
  const [, scheme, credentials] = /^([\w-]+) +(\S.*)$/.exec(value.trim()) ?? []
  if (!scheme) throw createInputError('--authorization takes a scheme and credentials, such as "Bearer SECRET".')
  return { scheme, credentials }
}

async function runCreateCommand(
  agent: string,
  taskId: string,
  url: string,
  options: CreateCommandOptions,
): Promise<void> {
  if (!/^https?:$/.test(URL.parse(url)?.protocol ?? ''))
    throw createInputError('The webhook’s URL must start with http:// or https://.')
  const { id, token, authorization } = options
  const requestedConfig = { id, url, token: token || undefined, authentication: parseAuthorization(authorization) }
  const { createPushConfig } = await loadActions()
  await runCommand(options, async (getHost) => {
    const config = await createPushConfig(getHost, toParams(agent, taskId, options), requestedConfig)
    return { json: config, text: formatConfigs([config]), outcome: 'completed' }
  })
}

async function runGetCommand(
  agent: string,
  taskId: string,
  configId: string,
  options: ConnectionOptions,
): Promise<void> {
  const { getPushConfig } = await loadActions()
  await runCommand(options, async (getHost) => {
    const config = await getPushConfig(getHost, toParams(agent, taskId, options), configId)
    return { json: config, text: formatConfigs([config]), outcome: 'completed' }
  })
}

async function runListCommand(agent: string, taskId: string, options: ConnectionOptions): Promise<void> {
  const { listPushConfigs } = await loadActions()
  await runCommand(options, async (getHost) => {
    const configs = await listPushConfigs(getHost, toParams(agent, taskId, options))
    if (configs.length === 0 && !options.json) printProgress('The task has no push configuration.')
    return { json: { configs }, text: formatConfigs(configs), outcome: 'completed' }
  })
}

async function runDeleteCommand(
  agent: string,
  taskId: string,
  configId: string,
  options: ConnectionOptions,
): Promise<void> {
  const { deletePushConfig } = await loadActions()
  await runCommand(options, async (getHost) => {
    await deletePushConfig(getHost, toParams(agent, taskId, options), configId)
    return { json: { id: configId }, text: '', outcome: 'completed' }
  })
}
