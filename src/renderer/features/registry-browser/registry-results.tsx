import { useState, type ReactNode } from 'react'
import { searchAgents, type RegistryAgent, type RegistryListing } from '../../../core/client/registry/agent-list'
import { Button, Disclosure, ListRow, Notice, TextInput } from '../../components'
import { useLocalize } from '../../i18n/i18n'
import { useDraft } from '../../state/drafts/draft-store'
import { useRegistryText } from './messages'

const PAGE_SIZE = 50

interface RegistryResultsProps {
  listing: RegistryListing
  onSelect(agent: RegistryAgent): void
}

export function RegistryResults({ listing: { agents, warnings }, onSelect }: RegistryResultsProps): ReactNode {
  const t = useRegistryText()
  const localize = useLocalize()
  const [query, setQuery] = useDraft(['app', 'registry-browser', 'search'], '')
  const [visibleCount, setVisibleCount] = useState(PAGE_SIZE)
  const matchingAgents = searchAgents(agents, query)
  return (
    <>
      {warnings.length > 0 && (
        <Disclosure title={t('skipped', { count: warnings.length })}>
          {warnings.slice(0, PAGE_SIZE).map((warning, index) => (
            <p key={index}>{localize(warning)}</p>
          ))}
        </Disclosure>
      )}
      <div className="row">
        <TextInput
          className="grow"
          type="search"
          aria-label={t('search')}
          placeholder={t('search')}
          value={query}
          onValue={setQuery}
          // The list is filtered on each change, so Enter must not request it again.
          onSubmit={() => {}}
        />
        <span className="muted registry-count" role="status">
          {t('matchCount', { matchCount: matchingAgents.length, totalCount: agents.length })}
        </span>
      </div>
      {matchingAgents.length === 0 && <Notice>{t(agents.length === 0 ? 'empty' : 'noMatch')}</Notice>}
      <ul className="list registry-agents" aria-label={t('agents')}>
        {matchingAgents.slice(0, visibleCount).map((agent, index) => (
          <ListRow
            key={index}
            title={agent.name}
            detail={<span className="truncate">{agent.description || agent.endpoint || agent.url}</span>}
            onClick={() => onSelect(agent)}
          />
        ))}
        {matchingAgents.length > visibleCount && (
          <li>
            <Button size="small" onClick={() => setVisibleCount(visibleCount + PAGE_SIZE)}>
              {t('more')}
            </Button>
          </li>
        )}
      </ul>
    </>
  )
}
