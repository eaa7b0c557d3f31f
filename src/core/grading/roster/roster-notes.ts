// The texts that say how a line of the list was read.
import type { LocalizedText } from '../../common/localized-text'

export const rosterNotes = {
  header: { en: 'Skipped as a header.', zh: '视为表头，已跳过。' },
  noAddress: {
    en: 'Skipped: no address was found. Write it in full, such as http://192.168.1.20:9999.',
    zh: '已跳过：没有找到地址。请写出完整地址，例如 http://192.168.1.20:9999。',
  },
  severalAddresses: {
    en: 'Skipped: the line has several addresses. Keep only the agent’s.',
    zh: '已跳过：这一行有多个地址。请只保留智能体的地址。',
  },
  credential: {
    en: 'Skipped: the address has a password or a key, and grading sends no credential. Remove it.',
    zh: '已跳过：地址中含有密码或密钥，而批改不会发送任何凭据。请将其删除。',
  },
  loopback: {
    en: 'This address is on this computer. For an agent on another computer, use its network address.',
    zh: '这是本机地址。如果智能体在其他电脑上，请使用那台电脑的网络地址。',
  },
  tooLong: (maxLength: number): LocalizedText => ({
    en: `Skipped: the line is longer than ${maxLength} characters.`,
    zh: `已跳过：这一行超过了 ${maxLength} 个字符。`,
  }),
  duplicate: (line: number): LocalizedText => ({
    en: `Skipped as a duplicate of line ${line}.`,
    zh: `与第 ${line} 行重复，已跳过。`,
  }),
  sameAddress: (line: number): LocalizedText => ({
    en: `Line ${line} has the same address. Both are graded.`,
    zh: `与第 ${line} 行地址相同，两者都会批改。`,
  }),
  sameName: (line: number): LocalizedText => ({
    en: `Line ${line} has the same name. Both are graded.`,
    zh: `与第 ${line} 行姓名相同，两者都会批改。`,
  }),
  tooManyEntries: (maxCount: number): LocalizedText => ({
    en: `The list has more than ${maxCount} entries. Split it, and grade each part separately.`,
    zh: `名单超过了 ${maxCount} 条。请拆分后分别批改。`,
  }),
}
