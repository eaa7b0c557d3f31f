import { defineText } from '../../i18n/i18n'

export const useExchangeStatusText = defineText(
  'exchange-status',
  { open: 'Open', noResponse: 'No response', interrupted: 'Interrupted', aborted: 'Aborted', error: 'Error' },
  { open: '进行中', noResponse: '无响应', interrupted: '已中断', aborted: '已中止', error: '错误' },
)
