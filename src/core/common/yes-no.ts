/** Reads an English or Chinese answer. Returns undefined if `text` is anything but a yes or a no. */
export function parseYesNo(text: string): boolean | undefined {
  const word = text
    .normalize('NFKC')
    .toLowerCase()
    .replace(/[\s\p{P}]/gu, '')
  if (/^(y|yes|ok|approve|是|是的|好|好的|可以|同意|批准|通过)$/.test(word)) return true
  return /^(n|no|refuse|reject|stop|否|不|不行|不同意|拒绝|不通过|停止)$/.test(word) ? false : undefined
}
