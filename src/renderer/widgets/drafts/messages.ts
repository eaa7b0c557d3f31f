import { defineText } from '../../i18n/i18n'

export const useDraftText = defineText(
  'drafts',
  { restored: 'This form has your earlier, unfinished changes. Cancel discards them.' },
  { restored: '已恢复你上次未完成的修改。点击“取消”可放弃这些修改。' },
)
