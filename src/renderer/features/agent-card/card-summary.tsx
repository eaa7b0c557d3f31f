import { Check, Minus } from 'lucide-react'
import type { AgentInterface } from '../../../core/protocol/card/interfaces'
import type { ReactNode } from 'react'
import type { Card, Skill } from '../../../core/protocol/card/card'
import { getCodec } from '../../../core/protocol/codecs/registry'
import { parseGrpcAddress } from '../../../core/protocol/grpc'
import type { RemoteAgent } from '../../../core/client/connection/remote-agent'
import type { SecurityScheme } from '../../../core/protocol/card/security'
import { ExamplePrompts } from '../../widgets/agent/skill-examples'
import { Badge, usePartyName } from '../../components'
import { ExternalLink } from '../../components/external-link'
import { useCardText } from './messages'
import { PropertyRow, Section } from '../../components/section'
import { AddCredentialButton } from '../../widgets/task/add-credential-button'

/** A card can contain 2 MB of entries. The raw view displays all of them. */
const MAX_LISTED_ITEMS = 50

const renderModeList = (modes: string[]): ReactNode => <code>{modes.slice(0, MAX_LISTED_ITEMS).join(', ')}</code>

function MediaModes({ inputModes, outputModes }: Pick<Skill, 'inputModes' | 'outputModes'>): ReactNode {
  const t = useCardText()
  return (
    <>
      {inputModes?.[0] && <PropertyRow name={t('inputModes')}>{renderModeList(inputModes)}</PropertyRow>}
      {outputModes?.[0] && <PropertyRow name={t('outputModes')}>{renderModeList(outputModes)}</PropertyRow>}
    </>
  )
}

function SkillsSection({ agentId, skills }: { agentId: string; skills: Skill[] }): ReactNode {
  const t = useCardText()
  return (
    <Section title={t('skills')}>
      {skills.length === 0 && <p className="muted">{t('noSkills')}</p>}
      {skills.slice(0, MAX_LISTED_ITEMS).map((skill, index) => (
        <div key={index} className="card-item">
          <p>
            <strong>{skill.name}</strong> <code className="muted">{skill.id}</code>
          </p>
          <p className="muted">{skill.description}</p>
          <div className="row badges">
            {skill.tags.slice(0, MAX_LISTED_ITEMS).map((tag, tagIndex) => (
              <Badge key={tagIndex}>{tag}</Badge>
            ))}
          </div>
          {(skill.inputModes?.[0] ?? skill.outputModes?.[0]) && (
            <dl className="facts">
              <MediaModes {...skill} />
            </dl>
          )}
          <ExamplePrompts agentId={agentId} examples={skill.examples} />
        </div>
      ))}
      {skills.length > MAX_LISTED_ITEMS && (
        <p className="muted">{t('moreSkills', { count: skills.length - MAX_LISTED_ITEMS })}</p>
      )}
    </Section>
  )
}

function InterfacesSection({ agent, card }: { agent: RemoteAgent; card: Card }): ReactNode {
  const t = useCardText()
  const parseEndpoint = (url: string): URL | null | undefined =>
    getCodec(agent).usesGrpcAddress ? parseGrpcAddress(url, agent.endpoint.startsWith('https:')) : URL.parse(url)
  const activeInterface = card.interfaces.find(
    (cardInterface) =>
      parseEndpoint(cardInterface.url)?.href === URL.parse(agent.endpoint)?.href &&
      getCodec(cardInterface) === getCodec(agent),
  )
  const effectiveInterface: AgentInterface = { url: agent.endpoint, transport: agent.binding, version: agent.version }
  const declaredInterfaces = card.interfaces.slice(0, MAX_LISTED_ITEMS)
  const listedInterfaces = activeInterface ? declaredInterfaces : [effectiveInterface, ...declaredInterfaces]
  return (
    <Section title={t('interfaces')}>
      {listedInterfaces.map((cardInterface, index) => (
        <div key={index}>
          <div className="row">
            <strong className="truncate">{cardInterface.transport}</strong>
            <span className="muted grow">A2A {cardInterface.newerVersion ?? cardInterface.version}</span>
            {cardInterface === (activeInterface ?? effectiveInterface) && (
              <Badge tone="accent">{t(activeInterface ? 'inUse' : 'usedInstead')}</Badge>
            )}
          </div>
          <code className="muted">{cardInterface.url}</code>
        </div>
      ))}
    </Section>
  )
}

function summarizeScheme(scheme: SecurityScheme): string {
  switch (scheme.type) {
    case 'api-key':
      return `API key · ${scheme.in} · ${scheme.name}`
    case 'http':
      return `HTTP · ${scheme.scheme}`
    case 'oauth2':
      return ['OAuth 2.0', ...scheme.flows.map(({ name }) => name)].join(' · ')
    case 'open-id-connect':
      return 'OpenID Connect'
    case 'mutual-tls':
      return 'Mutual TLS'
  }
}

function SecuritySection({ agentId, card: { securitySchemes, security } }: { agentId: string; card: Card }): ReactNode {
  const t = useCardText()
  const requirements = security
    .map((requirement) =>
      requirement.map(({ id, scopes }) => (scopes.length ? `${id} (${scopes.join(', ')})` : id)).join(' + '),
    )
    .filter(Boolean)
  return (
    <Section title={t('security')}>
      <p className="muted">
        {requirements.length > 0 ? t('requiredSchemes', { schemes: requirements.join(t('or')) }) : t('noSecurity')}
      </p>
      {securitySchemes.slice(0, MAX_LISTED_ITEMS).map((scheme) => (
        <div key={scheme.id}>
          <strong>{summarizeScheme(scheme)}</strong> <code className="muted">{scheme.id}</code>
          <p className="muted">{scheme.description}</p>
        </div>
      ))}
      {securitySchemes.length > 0 && (
        <div className="row wrap">
          <AddCredentialButton agentId={agentId} />
        </div>
      )}
    </Section>
  )
}

/** `card` is the public or the extended card. `extendedAction` is rendered in the "Extended card" row. */
export function ReadableCard({
  agent,
  card,
  extendedAction,
}: {
  agent: RemoteAgent
  card: Card
  extendedAction: ReactNode
}): ReactNode {
  const t = useCardText()
  const getPartyName = usePartyName()
  const { provider, documentationUrl } = card
  return (
    <>
      <div className="card-item">
        {card.name !== getPartyName(agent.address.id) && <strong>{card.name}</strong>}
        <p>{card.description}</p>
        <p className="row muted">
          {card.version && <span>{t('version', { version: card.version })}</span>}
          {provider && <ExternalLink href={provider.url}>{provider.organization}</ExternalLink>}
          {documentationUrl && <ExternalLink href={documentationUrl}>{t('documentation')}</ExternalLink>}
        </p>
      </div>
      <SkillsSection agentId={agent.address.id} skills={card.skills} />
      <Section title={t('capabilities')}>
        <dl className="facts">
          {(['streaming', 'pushNotifications', 'extendedCard'] as const).map((capability) => (
            <PropertyRow key={capability} name={t(capability)}>
              <span className="row card-capability" data-tone={card[capability] ? 'success' : 'neutral'}>
                {card[capability] ? <Check /> : <Minus />}
                {t(card[capability] ? 'yes' : 'no')}
              </span>
              {capability === 'extendedCard' && card.extendedCard && extendedAction}
            </PropertyRow>
          ))}
          <MediaModes {...card} />
        </dl>
      </Section>
      <InterfacesSection agent={agent} card={card} />
      <SecuritySection agentId={agent.address.id} card={card} />
      {card.extensions.length > 0 && (
        <Section title={t('extensions')}>
          {card.extensions.slice(0, MAX_LISTED_ITEMS).map(({ uri, description, required }, index) => (
            <div key={index}>
              <code>{uri}</code> {required && <Badge tone="warning">{t('required')}</Badge>}
              <p className="muted">{description}</p>
            </div>
          ))}
        </Section>
      )}
    </>
  )
}
