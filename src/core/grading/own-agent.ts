import type { RemoteAgent } from '../client/connection/remote-agent'
import { Problem } from '../common/problem'
import { getPathPrefix, parseAgentUrl } from '../protocol/url'

const isPathWithin = (path: string, parentPath: string): boolean => `${path}/`.startsWith(`${parentPath}/`)

/**
 * Discovery falls back to the card of a parent path. On a server that students share, that card is someone else's
 * unless it declares an endpoint at the student's path.
 */
export function assertOwnAgent({ address, card, cardUrl }: RemoteAgent): void {
  const studentPath = getPathPrefix(parseAgentUrl(address.url))
  const cardPath = getPathPrefix(new URL(cardUrl))
  if (cardPath === studentPath || !isPathWithin(studentPath, cardPath)) return
  if (card.interfaces.some(({ url }) => isPathWithin(URL.parse(url, cardUrl)?.pathname ?? '', studentPath))) return
  throw new Problem({
    en: `There is no agent at the path ${studentPath}. The card at ${cardUrl} does not declare that path, so its agent was not graded. Correct the address, or serve a card there.`,
    zh: `路径 ${studentPath} 上没有智能体。${cardUrl} 的名片没有声明该路径，因此没有批改它的智能体。请更正地址，或在该路径提供名片。`,
  })
}
