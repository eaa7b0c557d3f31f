import { ArrowLeftRight, ChevronDown, ChevronUp, CircleCheck } from 'lucide-react'
import { useDeferredValue, useEffect, useState, type ComponentType, type ReactNode } from 'react'
import { sides } from '../../../core/comparison/model/comparison'
import { Button, Dialog, EmptyState, IconButton, ProblemNotice } from '../../components'
import { closeComparison, openComparison, selectChange } from '../../state/comparison/comparison-store'
import './comparison.css'
import { useCompareText } from './messages'
import { RecordPane } from './record-pane'
import { formatStartTime, sideLetters, type RecordLink } from './sides'
import { TurnList } from './turn-list'
import { useComparison, type LoadedComparison } from './use-comparison'

interface ComparisonDialogProps {
  leftId: string
  rightId: string
  changeIndex: number
  RecordPanel: ComponentType<{ seq: number }>
}

const STEP_BY_KEY = new Map([
  ['n', 1],
  ['p', -1],
])

/** The window's own shortcuts are off inside a dialog. */
function useStepKeys(onStep: (step: number) => void): void {
  useEffect(() => {
    function handleKeyDown({ key, target, ctrlKey, metaKey, altKey }: KeyboardEvent): void {
      const step = STEP_BY_KEY.get(key)
      const isInOtherDialog = target instanceof Element && target.closest('.dialog:not(.comparison)')
      if (step && !isInOtherDialog && !ctrlKey && !metaKey && !altKey) onStep(step)
    }
    addEventListener('keydown', handleKeyDown)
    return () => removeEventListener('keydown', handleKeyDown)
  }, [onStep])
}

interface ChangeStepperProps {
  changeIndex: number
  changeCount: number
  onStep(step: number): void
}

function ChangeStepper({ changeIndex, changeCount, onStep }: ChangeStepperProps): ReactNode {
  const t = useCompareText()
  if (changeCount === 0)
    return (
      <strong className="row comparison-same" role="status">
        <CircleCheck />
        {t('allSame')}
      </strong>
    )
  return (
    <>
      <strong role="status">{t('position', { number: changeIndex + 1, total: changeCount })}</strong>
      <IconButton variant="secondary" icon={ChevronUp} label={t('previous')} shortcut="p" onClick={() => onStep(-1)} />
      <IconButton variant="secondary" icon={ChevronDown} label={t('next')} shortcut="n" onClick={() => onStep(1)} />
    </>
  )
}

function TraceHeadings({ traces }: Pick<LoadedComparison, 'traces'>): ReactNode {
  const t = useCompareText()
  return (
    <div className="comparison-columns comparison-headings">
      {sides.map((side) => (
        <div key={side} className="row" data-side={side}>
          <span className="comparison-letter">{sideLetters[side]}</span>
          <strong className="truncate" title={traces[side].header.title}>
            {traces[side].header.title || t('untitled')}
          </strong>
          <span className="muted truncate">{formatStartTime(traces[side].header.t)}</span>
        </div>
      ))}
    </div>
  )
}

function ComparisonView(props: ComparisonDialogProps & LoadedComparison): ReactNode {
  const { leftId, rightId, traces, comparison, RecordPanel } = props
  const t = useCompareText()
  const [recordLink, setRecordLink] = useState<RecordLink>()
  const { changeCount } = comparison
  const selectedIndex = Math.min(props.changeIndex, changeCount - 1)
  // A step can turn the page, which React then renders in time slices.
  const changeIndex = useDeferredValue(selectedIndex)
  /** Past either end, the index wraps around. */
  function stepChange(step: number): void {
    if (changeCount > 0) selectChange((selectedIndex + step + changeCount) % changeCount)
  }
  function swapSides(): void {
    setRecordLink(undefined)
    openComparison(rightId, leftId)
  }
  useStepKeys(stepChange)
  return (
    <>
      <div className="row comparison-toolbar">
        <ChangeStepper changeIndex={changeIndex} changeCount={changeCount} onStep={stepChange} />
        <span className="grow" />
        <Button variant="ghost" icon={ArrowLeftRight} onClick={swapSides}>
          {t('swap')}
        </Button>
        <Button variant="ghost" onClick={() => openComparison(leftId)}>
          {t('chooseAnother')}
        </Button>
      </div>
      <div className="comparison-panes">
        <div className="comparison-main">
          <TraceHeadings traces={traces} />
          <TurnList
            key={traces.left.header.id}
            turns={comparison.turns}
            changeIndex={changeIndex}
            onShowRecord={setRecordLink}
          />
        </div>
        {recordLink && (
          <RecordPane
            key={`${recordLink.side} ${recordLink.seq}`}
            trace={traces[recordLink.side]}
            link={recordLink}
            RecordPanel={RecordPanel}
            onClose={() => setRecordLink(undefined)}
          />
        )}
      </div>
    </>
  )
}

export function ComparisonDialog(props: ComparisonDialogProps): ReactNode {
  const { leftId, rightId } = props
  const t = useCompareText()
  const { loaded, problem } = useComparison(leftId, rightId)
  const chooseButton = <Button onClick={() => openComparison(leftId)}>{t('chooseAnother')}</Button>
  return (
    <Dialog title={t('title')} className="comparison" onClose={closeComparison}>
      <ProblemNotice problem={problem} action={chooseButton} />
      {loaded && <ComparisonView {...props} {...loaded} />}
      {!loaded && !problem && <EmptyState title={t('comparing')} />}
    </Dialog>
  )
}
