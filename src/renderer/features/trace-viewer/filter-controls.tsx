import { ListFilter, Search } from 'lucide-react'
import type { ReactNode, Ref } from 'react'
import { trafficProtocols } from '../../../core/trace/format/record'
import { isStudentParty } from '../../../core/trace/students'
import type { Trace } from '../../../core/trace/trace'
import { Button, Field, IconButton, Popover, Select, Switch, TextInput, usePartyName } from '../../components'
import { getCurrentLocale } from '../../i18n/i18n'
import { isFilterActive } from '../../state/trace-selectors/filter'
import { getPartyIndex } from './common/parties'
import { useLogText } from './common/messages'
import { useTraceViewStore, useTraceView } from '../../state/trace-view/trace-view-context'

function FilterForm({ trace }: { trace: Trace }): ReactNode {
  const t = useLogText()
  const { updateFilter, clearFilter } = useTraceView()
  const getPartyName = usePartyName()
  const filter = useTraceViewStore((viewState) => viewState.filter)
  const allOption = { value: '', label: t('all') } as const
  const protocolOptions = trafficProtocols.map((value) => ({
    value,
    label: t(value === 'search' ? 'webSearch' : value),
  }))
  const partyOptions = [...getPartyIndex(trace).laneByParty.keys()].map((value) => ({
    value,
    label: getPartyName(value),
  }))
  const studentOptions = partyOptions
    .filter(({ value }) => isStudentParty(value))
    .toSorted((a, b) => a.label.localeCompare(b.label, getCurrentLocale(), { numeric: true }))
  return (
    <div className="stack log-filters">
      {(studentOptions.length > 0 || filter.student) && (
        <Field label={t('student')}>
          <Select
            value={filter.student ?? ''}
            options={[allOption, ...studentOptions]}
            onValue={(student) => updateFilter({ student })}
          />
        </Field>
      )}
      <Field label={t('protocol')}>
        <Select
          value={filter.protocol ?? ''}
          options={[allOption, ...protocolOptions]}
          onValue={(protocol) => updateFilter({ protocol: protocol || undefined })}
        />
      </Field>
      <Field label={t('party')}>
        <Select
          value={filter.party ?? ''}
          options={[allOption, ...partyOptions.filter(({ value }) => !isStudentParty(value))]}
          onValue={(party) => updateFilter({ party })}
        />
      </Field>
      <Switch
        label={t('problemsOnly')}
        checked={filter.problemsOnly ?? false}
        onValue={(problemsOnly) => updateFilter({ problemsOnly })}
      />
      <Button disabled={!isFilterActive(filter)} onClick={clearFilter}>
        {t('clearFilter')}
      </Button>
    </div>
  )
}

export function FilterControls({ trace, ref }: { trace: Trace; ref: Ref<HTMLInputElement> }): ReactNode {
  const t = useLogText()
  const { updateFilter } = useTraceView()
  const filter = useTraceViewStore((viewState) => viewState.filter)
  const hasActiveFilters = isFilterActive({ ...filter, query: '' })
  return (
    <>
      <span className="search-box log-search">
        <Search />
        <TextInput
          ref={ref}
          type="search"
          aria-label={t('search')}
          placeholder={t('searchShort')}
          value={filter.query}
          onValue={(query) => updateFilter({ query })}
        />
      </span>
      <Popover
        label={t('filter')}
        trigger={<IconButton size="small" icon={ListFilter} label={t('filter')} aria-pressed={hasActiveFilters} />}
      >
        <FilterForm trace={trace} />
      </Popover>
    </>
  )
}
