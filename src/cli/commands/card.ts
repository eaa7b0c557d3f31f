import { Option, type Command } from 'commander'
import { formatPrintableJson } from '../../core/common/control-characters'
import type { CardConversion, CardLayout } from '../../core/protocol/codecs/json/convert-card'
import type { CardReport } from '../actions/inspect-card'
import { addConnectionOptions, toAgentConnection, type ConnectionOptions } from '../terminal/options'
import { printProgress } from '../terminal/output'
import { runCommand, type CommandOutcome, type CommandOutput } from '../terminal/run-command'
import { createInterruptSignal } from '../terminal/signals'

interface CardCommandOptions extends ConnectionOptions {
  extended?: boolean
  verify?: boolean
  key?: string
  strict?: boolean
  convert?: CardLayout
}

export function registerCommand(program: Command): void {
  const command = program
    .command('card')
    .description('read and lint an Agent Card')
    .argument('<agent>', 'a hosted agent’s id, a URL, or a file')
    .option('--extended', 'read the authenticated extended card')
    .option('--verify', 'verify the signatures, fetching each key from the URL in its signature')
    .option('--key <file>', 'verify the signatures with this JWK or JWK set')
    .addOption(
      new Option('--convert <version>', 'print the card in the layout of this version').choices(['1.0', '0.3']),
    )
    .option('--strict', 'exit with status 1 on a warning or an error; with --convert, on a lost field')
  addConnectionOptions(command).action(runCardCommand)
}

async function runCardCommand(source: string, options: CardCommandOptions): Promise<void> {
  const [{ inspectAgentCard, inspectCardFile, toCardReportJson }, { formatCardReport }, { parseFilePath }] =
    await Promise.all([
      import('../actions/inspect-card'),
      import('../terminal/card-report'),
      import('../../host/agent-registry/card-sources/card-file'),
    ])
  const verification = options.verify || options.key !== undefined ? { keyPath: options.key } : undefined
  await runCommand(options, async (getHost) => {
    // The extended card comes from the endpoint that the file declares.
    const path = options.extended ? undefined : parseFilePath(source)
    const report = path
      ? await inspectCardFile(getHost, { path, verification })
      : await inspectAgentCard(getHost, {
          ...toAgentConnection(source, options),
          useExtendedCard: options.extended,
          verification,
          signal: createInterruptSignal(),
          onAttempt: ({ method, url, text }) => printProgress(`${method} ${url}: ${text.en}`),
        })
    if (options.convert) {
      const { convertCard } = await import('../../core/protocol/codecs/json/convert-card')
      return presentConversion(convertCard(report.cardJson, options.convert), report, options)
    }
    return { json: toCardReportJson(report), text: formatCardReport(report), outcome: getOutcome(report, options) }
  })
}

function presentConversion(
  conversion: CardConversion,
  report: CardReport,
  { strict }: CardCommandOptions,
): CommandOutput {
  const losses = conversion.losses.map(({ path, text }) => ({ path, message: text.en }))
  for (const { path, message } of losses) printProgress(`Not carried over: ${path}. ${message}`)
  return {
    json: { card: conversion.card, losses },
    text: formatPrintableJson(conversion.card, 2),
    outcome: strict && losses.length > 0 ? 'failed' : getOutcome(report, {}),
  }
}

function getOutcome({ validSignatures, findings }: CardReport, { strict }: CardCommandOptions): CommandOutcome {
  if (validSignatures?.length === 0) return 'failed'
  return strict && findings.some(({ severity }) => severity !== 'info') ? 'failed' : 'completed'
}
