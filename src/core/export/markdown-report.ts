// A Markdown report of a trace's tasks, findings and exchanges.
import { replaceControlCharacters } from '../common/control-characters'
import type { Language } from '../common/localized-text'
import { formatCodeBlock } from '../common/markdown'
import { getGrpcStatus, getLastActivityTime } from '../trace/exchange-summary'
import type { Trace } from '../trace/trace'
import { formatPartyName, formatCallerName, withPartyNames, type LabelOptions } from './label-options'
import { formatTaskSection } from './markdown-task'
import { escapeReportText, formatTable } from './markdown-text'
import { writeMermaid } from './mermaid'

const reportLabels = {
  en: {
    tasks: 'Tasks',
    findings: 'Findings',
    none: 'None.',
    sequence: 'Sequence',
    exchanges: 'Exchanges',
    findingColumns: ['Severity', 'Rule', 'What was seen'],
    exchangeColumns: ['Start (ms)', 'From', 'To', 'Method', 'Status', 'Time (ms)', 'Bytes'],
  },
  zh: {
    tasks: '任务',
    findings: '诊断',
    none: '无。',
    sequence: '时序',
    exchanges: '请求与响应',
    findingColumns: ['级别', '规则', '现象'],
    exchangeColumns: ['开始（毫秒）', '发送方', '接收方', '方法', '状态', '耗时（毫秒）', '字节'],
  },
} satisfies Record<Language, unknown>

export function writeMarkdownReport(trace: Trace, labelOptions: LabelOptions): string[] {
  const options = withPartyNames(labelOptions, trace)
  const { language } = options
  const labels = reportLabels[language]
  const startTime = trace.records[0]?.t ?? trace.header.t
  const findings = trace.findings.map(({ severity, rule, text }) => [severity, rule, text[language]])
  const exchanges = trace.exchanges.map((exchange) => {
    const { request, response, end, label, bytes } = exchange
    const durationMs = getLastActivityTime(trace, exchange) - request.t
    return [
      (request.t - startTime).toFixed(1),
      formatCallerName(options, exchange),
      formatPartyName(options, exchange.callee),
      label,
      end?.failure?.cause ?? getGrpcStatus(exchange) ?? response?.status ?? '',
      durationMs.toFixed(1),
      bytes,
    ]
  })
  return [
    `# ${escapeReportText(trace.header.title || 'Baton')}`,
    new Date(startTime).toISOString(),
    `## ${labels.tasks}`,
    ...(trace.tasks.length > 0
      ? trace.tasks.flatMap((taskHistory) => formatTaskSection(taskHistory, options))
      : [labels.none]),
    `## ${labels.findings}`,
    findings.length > 0 ? formatTable(labels.findingColumns, findings) : labels.none,
    `## ${labels.sequence}`,
    formatCodeBlock(writeMermaid(trace, labelOptions).join(''), 'mermaid'),
    `## ${labels.exchanges}`,
    formatTable(labels.exchangeColumns, exchanges),
  ].map((block, index) => `${index ? '\n' : ''}${replaceControlCharacters(block)}\n`)
}
