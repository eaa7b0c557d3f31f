import { resolve } from 'node:path'
import type { Command } from 'commander'
import type { AfterSalesData } from '../actions/after-sales-data'
import { createInputError } from '../actions/shared/input-error'
import { runCommand, type OutputOptions } from '../terminal/run-command'
import { formatTable } from '../terminal/table'

interface FileOptions {
  orders?: string
  policy?: string
}

const MAX_PRINTED_ORDER_COUNT = 20

export function registerCommand(program: Command): void {
  const afterSales = program.command('after-sales').description('give the After-sales agent your own orders and policy')
  const addSubcommand = (name: string, description: string): Command =>
    afterSales.command(name).description(description).option('--json', 'print one JSON value')

  addSubcommand('samples', 'write the sample orders and policy to a directory, for editing')
    .argument('<directory>', 'the directory for orders.csv and policy.json')
    .action(runSamplesCommand)
  addSubcommand('use', 'check your files, and select them in the settings')
    .option('--orders <file>', 'the orders, as CSV or JSON')
    .option('--policy <file>', 'the policy, as JSON')
    .action(runUseCommand)
  addSubcommand('show', 'print the orders and the policy as the agent reads them').action((options: OutputOptions) =>
    runDataCommand(options),
  )
  addSubcommand('reset', 'select the sample orders and policy again').action((options: OutputOptions) =>
    runDataCommand(options, { orders: '', policy: '' }),
  )
}

function formatData({ ordersFile, policyFile, orders, policy }: AfterSalesData): string {
  const rows = orders
    .slice(0, MAX_PRINTED_ORDER_COUNT)
    .map(({ id, deliveredDaysAgo, warranty, product }) => [id, deliveredDaysAgo?.toString(), warranty, product.en])
  const omittedCount = orders.length - rows.length
  return [
    `Orders: ${ordersFile ?? 'the built-in sample'}`,
    formatTable([['ORDER', 'DAYS SINCE DELIVERY', 'WARRANTY', 'PRODUCT'], ...rows]),
    ...(omittedCount > 0 ? [`… and ${omittedCount} more; --json prints all.`] : []),
    '',
    `Policy: ${policyFile ?? 'the built-in sample'}`,
    `Days for an exchange: ${policy.exchangeDays}`,
    policy.text.en,
  ].join('\n')
}

/** Selects `files` if they are given, and prints the data in use. */
async function runDataCommand(options: OutputOptions, files?: FileOptions): Promise<void> {
  const { readAfterSalesData, selectAfterSalesFiles } = await import('../actions/after-sales-data')
  await runCommand(options, async (getHost) => {
    if (files) await selectAfterSalesFiles(getHost, files)
    const data = await readAfterSalesData(getHost)
    return { json: data, text: formatData(data), outcome: 'completed' }
  })
}

function runUseCommand(options: OutputOptions & FileOptions): Promise<void> {
  if (!options.orders && !options.policy) throw createInputError('Give --orders FILE, --policy FILE or both.')
  return runDataCommand(options, options)
}

async function runSamplesCommand(directory: string, options: OutputOptions): Promise<void> {
  const { saveSampleFiles } = await import('../../host/storage/after-sales-samples')
  await runCommand(options, async () => {
    const paths = await saveSampleFiles(resolve(directory))
    const text = [
      `Wrote ${paths.ordersFile} and ${paths.policyFile}.`,
      'Edit them, then run this in their directory:',
      '  baton after-sales use --orders orders.csv --policy policy.json',
    ].join('\n')
    return { json: paths, text, outcome: 'completed' }
  })
}
