import type { AgentAddress } from '../connection/agent-address'
import { Problem } from '../../common/problem'
import type { LocalizedText } from '../../common/localized-text'
import type { RecordingTransport } from '../../trace/recording/transport'
import { getCodec } from '../../protocol/codecs/registry'
import { searchCard, type DiscoveryOptions } from './card-search'
import { createCardlessAgent, hasGrpcOverride, probeCardlessAgent } from './cardless'
import type { DiscoveryAttempt, DiscoveryOutcome } from '../connection/discovery-attempt'
import { probeEndpoints } from './probe'
import { connectWithProvidedCard } from './provided-card'
import { createRemoteAgent, type RemoteAgent } from '../connection/remote-agent'
import { recordFinding } from '../connection/request'
import { createFinding } from '../../protocol/rules/registry'

/** The fix for each outcome, the most informative outcome first. A network failure's text includes its own fix. */
const fixByOutcome: Partial<Record<DiscoveryOutcome, LocalizedText>> = {
  'too-large': { en: 'Check that this is the address of a card.', zh: '请确认这是名片的地址。' },
  denied: {
    en: 'Add the credential that the agent requires, or check the one that you gave.',
    zh: '请添加智能体要求的凭据，或检查已填写的凭据。',
  },
  cut: { en: 'Check that this port serves HTTP, or try https://.', zh: '请确认该端口使用 HTTP，或改用 https://。' },
  'server-error': { en: 'Check that the agent behind it is running.', zh: '请确认其后的智能体正在运行。' },
  redirect: { en: 'Paste the card’s final address.', zh: '请粘贴名片的最终地址。' },
  'not-json': {
    en: 'Open the address in a browser to see what it serves.',
    zh: '请在浏览器中打开该地址，查看返回的内容。',
  },
  html: {
    en: 'A proxy, a login page or a web app responded at this URL. Use the agent’s own address.',
    zh: '在这里应答的是代理、登录页或网页应用。请使用智能体自己的地址。',
  },
  'not-a-card': { en: 'Paste the card’s full address.', zh: '请粘贴名片的完整地址。' },
  'not-found': {
    en: 'Add the agent’s path prefix, or paste the card’s full address.',
    zh: '请加上智能体的路径前缀，或粘贴名片的完整地址。',
  },
}

/** The outcomes which show that a server is reachable, accepts the caller, and has no card at a URL. */
const absentCardOutcomes = new Set<DiscoveryOutcome>(['not-found', 'not-a-card', 'not-json', 'html'])

/** No card could be read. `text` contains the cause and the fix. */
export class DiscoveryProblem extends Problem {
  readonly attempts: DiscoveryAttempt[]
  /** The attempt that best explains the failure. */
  readonly primaryAttempt: DiscoveryAttempt

  constructor(attempts: DiscoveryAttempt[]) {
    const getPriority = ({ outcome }: DiscoveryAttempt): number => Object.keys(fixByOutcome).indexOf(outcome)
    const primaryAttempt = attempts.reduce((best, attempt) =>
      getPriority(attempt) < getPriority(best) ? attempt : best,
    )
    const fix = fixByOutcome[primaryAttempt.outcome] ?? { en: '', zh: '' }
    super({
      en: `No Agent Card could be read at ${primaryAttempt.url}. ${primaryAttempt.text.en} ${fix.en}`.trim(),
      zh: `无法从 ${primaryAttempt.url} 读取 Agent Card。${primaryAttempt.text.zh}${fix.zh}`,
    })
    this.attempts = attempts
    this.primaryAttempt = primaryAttempt
  }
}

/** The abort reason for a discovery that the user cancels. */
export const createDiscoveryCanceledProblem = (): Problem =>
  new Problem({
    en: 'The request for the card was canceled before the agent responded.',
    zh: '智能体尚未响应，读取名片的请求已取消。',
  })

/** Implements `A2AClient.discover`: reads the agent's card, and selects its endpoint, version and binding. */
export async function discoverAgent(
  transport: RecordingTransport,
  address: AgentAddress,
  options: DiscoveryOptions = {},
): Promise<RemoteAgent> {
  if (address.providedCard) return connectWithProvidedCard(transport, address, address.providedCard, options)
  const { attempts, found } = await searchCard(transport, address, options)
  if (!found) {
    const problem = new DiscoveryProblem(attempts)
    const mayBeEndpoint =
      !address.overrides?.endpoint &&
      (hasGrpcOverride(address) || attempts.every(({ outcome }) => absentCardOutcomes.has(outcome)))
    const cardlessAgent = mayBeEndpoint ? await probeCardlessAgent(transport, address, options) : undefined
    if (cardlessAgent) return { ...cardlessAgent, attempts }
    const noCardFinding = createFinding('no-card', { cause: problem.text })
    await recordFinding(transport, noCardFinding, transport.trace.getExchange(problem.primaryAttempt.exchange))
    if (!address.overrides?.endpoint) throw problem
    return {
      ...createCardlessAgent(address),
      findings: [noCardFinding],
      attempts,
    }
  }

  const { request } = found.exchange
  const agent = { ...createRemoteAgent(address, found.json, request.url), attempts }
  const isByRpc = request.method === 'POST'
  if (isByRpc) {
    const rpcFinding = createFinding('card-by-rpc')
    agent.findings.push(rpcFinding)
    await recordFinding(transport, rpcFinding, found.exchange)
  }
  const isCardUrlEndpoint = isByRpc && getCodec(agent).supportsTutorialDialect && !address.overrides?.endpoint
  await probeEndpoints({ transport, agent, options }, isCardUrlEndpoint ? [request.url] : agent.endpoints.tryFirst)
  options.signal?.throwIfAborted()
  return agent
}
