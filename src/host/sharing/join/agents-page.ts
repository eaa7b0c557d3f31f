// The page of an admitted student: the token, and each shared agent's addresses and snippets.
import { getRpcPath } from '../../../agents/server/card/agent-card'
import { detectLanguage } from '../../../agents/shared/text/language'
import type { Language } from '../../../core/common/localized-text'
import { readCard } from '../../../core/protocol/card/card'
import { wellKnownPaths } from '../../../core/protocol/codecs/methods'
import type { HostedAgent } from '../../agent-registry/hosted-agent'
import { getSharedAgentUrl } from '../session/agent-gateway'
import type { AdmittedStudent } from '../session/roster'
import { html, renderDocument, type Markup } from './layout'
import { joinMessages } from './messages'
import { createSnippets, type Snippet } from './snippets'

interface AgentsPageOptions {
  student: AdmittedStudent
  origin: string
  requestsPerMinute: number
  agents: HostedAgent[]
}

/** `join.js` copies the `code` element that is next to the button. */
function renderCopyButton(language: Language, label: string): Markup {
  const { copy, copied } = joinMessages[language]
  return html`<button type="button" data-copied-text="${copied}" aria-label="${copy}: ${label}">${copy}</button>`
}

function renderValue(language: Language, label: string, value: string): Markup {
  return html`<dt>${label}</dt>
    <dd class="copyable"><code>${value}</code>${renderCopyButton(language, label)}</dd>`
}

function renderSnippets(language: Language, groupName: string, snippets: Snippet[]): Markup[] {
  const messages = joinMessages[language]
  return snippets.map(
    ({ id, label, code }, index) =>
      html`<input type="radio" id="${groupName}-${id}" name="${groupName}" ${index === 0 && 'checked'} />
        <label for="${groupName}-${id}">${label}</label>
        <div class="snippet copyable">
          <span class="hint">${messages.runSnippet[id]}</span>${renderCopyButton(language, label)}
          <pre tabindex="0"><code data-snippet="${id}">${code}</code></pre>
        </div>`,
  )
}

function renderAgent(language: Language, agent: HostedAgent, { origin, student }: AgentsPageOptions): Markup {
  const messages = joinMessages[language]
  const { definition, entry } = agent
  const { description, skills } = readCard((language === 'zh' && entry.chineseCard) || entry.card || {}).card
  const examples = skills.flatMap((skill) => skill.examples)
  const baseUrl = getSharedAgentUrl(origin, agent)
  const snippets = createSnippets({
    url: baseUrl + getRpcPath(definition),
    token: student.token,
    text: examples.find((example) => detectLanguage(example) === language) ?? examples[0] ?? messages.greeting,
    isStreaming: definition.card.streaming,
  })
  return html`<section class="card" aria-label="${definition.title[language]}">
    <h2>${definition.title[language]}</h2>
    <p>${description}</p>
    ${!agent.running && html`<p class="error">${messages.agentStopped}</p>`}
    <dl>
      ${renderValue(language, messages.address, baseUrl)}
      ${renderValue(language, 'Agent Card', baseUrl + wellKnownPaths[0])}
    </dl>
    <div class="tabs">${renderSnippets(language, definition.id, snippets)}</div>
  </section>`
}

export function renderAgentsPage(language: Language, options: AgentsPageOptions): string {
  const { student, requestsPerMinute, agents } = options
  const messages = joinMessages[language]
  const content = html`<p>${messages.formatLimits(requestsPerMinute)}</p>
    <section class="card token">
      <dl>${renderValue(language, messages.token, student.token)}</dl>
      <p class="hint">${messages.tokenHint}</p>
    </section>
    ${agents.length === 0 && html`<p class="error">${messages.noAgents}</p>`}
    ${agents.map((agent) => renderAgent(language, agent, options))}`
  return renderDocument(language, messages.formatWelcome(student.name), content)
}
