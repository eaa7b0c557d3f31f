import { use, useMemo, type ReactNode } from 'react'
import { useStore } from 'zustand'
import { PartyNamesContext } from '../../components'
import { TraceViewContext } from './trace-view-context'
import type { TraceView } from './trace-view-store'

/** Supplies `view`, and adds the names that its trace gives to parties that are not known agents. */
export function TraceViewProvider({ view, children }: { view: TraceView; children: ReactNode }): ReactNode {
  const agents = use(PartyNamesContext)
  const partyNames = useStore(view, ({ trace }) => trace?.partyNames)
  // Most traces add no name, and a new array would render every component that displays one.
  const allNames = useMemo(() => (partyNames?.length ? [...agents, ...partyNames] : agents), [agents, partyNames])
  return (
    <PartyNamesContext value={allNames}>
      <TraceViewContext value={view}>{children}</TraceViewContext>
    </PartyNamesContext>
  )
}
