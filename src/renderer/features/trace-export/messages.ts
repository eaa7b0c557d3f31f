import { defineText } from '../../i18n/i18n'

export const useExportText = defineText(
  'export',
  {
    export: 'Export',
    exportChecked_one: 'Export {{count}} selected exchange',
    exportChecked_other: 'Export {{count}} selected exchanges',
    exportAs: 'Export as {{format}}',
    clearChecked: 'Clear the selection',
    exporting: 'Exporting as {{format}}…',
    otlp: 'Send to an OTLP collector',
    otlpHint: 'Posts the spans as OTLP/JSON over HTTP. Secrets are masked.',
    includeMessages: 'Include messages in OTLP',
    collector: 'Collector URL',
    send: 'Send',
    sent: 'The collector accepted the trace.',
  },
  {
    export: '导出',
    exportChecked_other: '导出选中的 {{count}} 个请求',
    exportAs: '导出为 {{format}}',
    clearChecked: '取消选中',
    exporting: '正在导出为 {{format}}…',
    otlp: '发送到 OTLP 收集器',
    otlpHint: '通过 HTTP 以 OTLP/JSON 格式发送 span。密钥已被遮盖。',
    includeMessages: '在 OTLP 中包含消息内容',
    collector: '收集器 URL',
    send: '发送',
    sent: '收集器已接收这条追踪。',
  },
)
