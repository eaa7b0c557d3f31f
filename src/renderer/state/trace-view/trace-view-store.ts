// The state of one view of a trace. Each view has its own store, so two traces can be displayed at once.
import { createStore, type StoreApi } from 'zustand'
import type { Trace } from '../../../core/trace/trace'
import type { TraceFilter } from '../trace-selectors/filter'

export const traceViewTabs = ['log', 'sequence', 'waterfall', 'tasks', 'findings'] as const
export type TraceViewTab = (typeof traceViewTabs)[number]

export const contentFormats = ['body', 'headers', 'raw'] as const
export type ContentFormat = (typeof contentFormats)[number]

export type Pace = 'off' | 'brisk' | 'steady' | 'slow'

/** `pacing` displays the records of a live trace later than they arrive. */
export type PlaybackMode = 'replaying' | 'pacing'

/** A header name, or the end of a JSON path such as `status.state`. */
export interface RecordField {
  format: 'body' | 'headers'
  name: string
}

/** A party or an edge of the system map. `callSeq` is the seq of the call to display, by default the latest. */
export type MapSelection = ({ kind: 'map-node'; id: string } | { kind: 'map-edge'; key: string }) & { callSeq?: number }

export type SingleSelection =
  | MapSelection
  | { kind: 'agent'; id: string }
  | { kind: 'node'; id: string }
  | { kind: 'edge'; key: string }
  /** `key` is an index in `trace.tasks`. */
  | { kind: 'task'; key: number }
  /** `seq` is an index in `trace.records`. The record panel scrolls to `field` and highlights it. */
  | { kind: 'record'; seq: number; field?: RecordField }

/** `ids` holds two or more node ids and edge keys. */
export type ViewSelection = SingleSelection | { kind: 'multiple'; ids: ReadonlySet<string> }

/** The settings that the next view inherits when the window displays another trace. */
export interface TraceViewOptions {
  tab: TraceViewTab
  /** The format in which the record panel displays a record. */
  contentFormat: ContentFormat
  /** The replay speed, as a multiple of the recorded speed. */
  speed: number
  /** The pace that the user selected. It overrides the default of presenter mode and lesson mode. */
  pace?: Pace
  /** The id of the run that was started from the welcome panel. That run is paced by default. */
  guidedTraceId?: string
}

export interface TraceViewState extends TraceViewOptions {
  readonly trace?: Trace
  /** The trace's record count at the last update. `watchTraceLength` updates it. */
  length: number
  /** The seq of the last record to display. Undefined displays every record as it arrives. */
  cursor?: number
  selection?: ViewSelection
  filter: TraceFilter
  /** The ids of the exchanges that are selected for export. */
  checkedExchangeIds: ReadonlySet<string>
  playbackMode?: PlaybackMode
  /** Whether the canvas displays the system map. If undefined, the trace's kind decides. */
  isMapVisible?: boolean
}

/** The functions do not use `this`, so they can be destructured. */
export interface TraceView extends StoreApi<TraceViewState> {
  setSelection(selection: ViewSelection | undefined): void
  setCursor(cursor: number | undefined): void
  setOptions(options: Partial<TraceViewOptions>): void
  updateFilter(change: Partial<TraceFilter>): void
  clearFilter(): void
  toggleExchangeChecked(exchangeId: string): void
  clearCheckedExchanges(): void
  setMapVisible(isMapVisible: boolean): void
}

/** One object, because the row cache compares filters by identity. */
const EMPTY_FILTER: TraceFilter = { query: '' }

/** To display records that are added later, also call `watchTraceLength`. */
export function createTraceViewStore(
  trace: Trace | undefined,
  initialState: Partial<TraceViewOptions> & { selection?: ViewSelection } = {},
): TraceView {
  const store = createStore<TraceViewState>(() => ({
    trace,
    length: trace?.records.length ?? 0,
    filter: EMPTY_FILTER,
    checkedExchangeIds: new Set(),
    tab: 'log',
    contentFormat: 'body',
    speed: 1,
    ...initialState,
  }))
  return {
    ...store,
    setSelection: (selection) => store.setState({ selection }),
    setCursor: (cursor) => store.setState({ cursor }),
    setOptions: (options) => store.setState(options),
    updateFilter: (change) => store.setState(({ filter }) => ({ filter: { ...filter, ...change } })),
    clearFilter: () => store.setState({ filter: EMPTY_FILTER }),
    toggleExchangeChecked: (exchangeId) =>
      store.setState(({ checkedExchangeIds }) => ({
        checkedExchangeIds: checkedExchangeIds.symmetricDifference(new Set([exchangeId])),
      })),
    setMapVisible: (isMapVisible) => store.setState({ isMapVisible }),
    clearCheckedExchanges: () => store.setState({ checkedExchangeIds: new Set() }),
  }
}

export function getViewOptions({ tab, contentFormat, speed, pace, guidedTraceId }: TraceViewState): TraceViewOptions {
  return { tab, contentFormat, speed, pace, guidedTraceId }
}

/** The seq of the last displayed record. Pass it to `getTaskSnapshot` and `getRunSnapshot`. */
export const getCursorSeq = ({ cursor, length }: TraceViewState): number => Math.min(cursor ?? Infinity, length - 1)

/** Returns undefined when several canvas elements are selected. */
export const getSingleSelection = ({ selection }: TraceViewState): SingleSelection | undefined =>
  selection?.kind === 'multiple' ? undefined : selection

/** Whether `selection` is an index in one trace, and so is invalid in any other. */
export const isTraceSelection = (selection: ViewSelection | undefined): boolean =>
  selection?.kind === 'task' || selection?.kind === 'record'

export const isMapSelection = (selection: ViewSelection | undefined): selection is MapSelection =>
  selection?.kind === 'map-node' || selection?.kind === 'map-edge'
