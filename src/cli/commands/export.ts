import { Option, type Command } from 'commander'
import type { ExportTraceParams } from '../actions/export-trace'
import { toFindingJson } from '../actions/shared/finding-json'
import { formatFinding, printProgress } from '../terminal/output'
import { runCommand, type OutputOptions } from '../terminal/run-command'
import { clearStatusLine, showPercentage } from '../terminal/status-line'
import { writeStdout } from '../terminal/stdout'
import { addKeepContentOption, printMaskedCount } from '../terminal/trace-file'

interface ExportCommandOptions
  extends OutputOptions, Pick<ExportTraceParams, 'format' | 'language' | 'keepContent' | 'includeMessages'> {
  out?: string
  collector?: string
  exchange?: string[]
}

/** The exporters are slow to load, so only `baton export` and `baton help export` load them. */
async function loadFormatNames(): Promise<string[]> {
  if (!process.argv.includes('export')) return []
  const { exportFormats } = await import('../../core/export/formats')
  return Object.keys(exportFormats)
}

export async function registerCommand(program: Command): Promise<void> {
  const formatNames = await loadFormatNames()
  const command = program
    .command('export')
    .description('convert a trace or a HAR file to another format')
    .argument('<trace>', 'a trace or HAR file, or an id from baton history')
    .addOption(new Option('--format <format>', 'the output format').choices(formatNames).makeOptionMandatory())
    .option('--out <file>', 'write to this file instead of stdout')
    .option('--collector <url>', 'with --format otlp: send the output to this OTLP/HTTP collector')
    .option('--include-messages', 'with --format otlp: add the content of messages, model calls and tool calls')
    .option('--exchange <id...>', 'export only these exchanges and the exchanges that they caused')
    .addOption(
      new Option('--language <language>', 'the language of labels and names').choices(['en', 'zh']).default('en'),
    )
  addKeepContentOption(command).option('--json', 'print one JSON value').action(runExportCommand)
}

async function runExportCommand(tracePath: string, options: ExportCommandOptions): Promise<void> {
  const { exportTrace } = await import('../actions/export-trace')
  const { format, language, exchange, out, collector, keepContent, includeMessages } = options
  await runCommand(options, async (getHost) => {
    const { chunks, findings, maskedCount, notice } = await exportTrace(getHost, {
      tracePath,
      format,
      language,
      exchangeIds: exchange,
      outputPath: out,
      collectorUrl: collector,
      keepContent,
      includeMessages,
      onStep: showPercentage,
    })
    clearStatusLine()
    printMaskedCount(maskedCount, out ?? 'the export')
    for (const finding of findings) printProgress(formatFinding(finding))
    // Each exporter neutralises control characters in a way that suits its format, so its output is written unchanged.
    if (!options.json) chunks?.forEach(writeStdout)
    const text = options.json ? chunks?.join('') : undefined
    return {
      json: { format, out, collector, maskedCount, notice, text, findings: findings.map(toFindingJson) },
      text: '',
      outcome: 'completed',
    }
  })
}
