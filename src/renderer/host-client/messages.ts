import { defineText } from '../i18n/i18n'

export const useHostClientText = defineText(
  'host-client',
  { editRejected: 'Nothing can be saved without the connection to Baton, so editing is paused until it returns.' },
  { editRejected: '与 Baton 的连接断开时无法保存，连接恢复后才能继续编辑。' },
)
