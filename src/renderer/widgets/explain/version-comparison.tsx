import { Cable, Columns2 } from 'lucide-react'
import { Fragment, useState, type ReactNode } from 'react'
import { findDifferingPaths } from '../../../core/explain/version-comparison/differing-paths'
import {
  comparedVersions,
  compareVersions,
  isComparable,
  type EncodedMessage,
} from '../../../core/explain/version-comparison/compare-versions'
import type { Exchange } from '../../../core/trace/exchange'
import type { Trace } from '../../../core/trace/trace'
import { Badge, Button, Dialog, JsonView } from '../../components'
import { getCursorSeq } from '../../state/trace-view/trace-view-store'
import './explain.css'
import { useExplainText } from './messages'
import { useTraceView, useTraceViewStore } from '../../state/trace-view/trace-view-context'

function VersionPane({ own, other }: { own: EncodedMessage; other: EncodedMessage }): ReactNode {
  return (
    <div className="version-pane">
      <pre>{own.head.join('\n')}</pre>
      {own.json !== undefined && (
        <JsonView value={own.json} highlightedPaths={findDifferingPaths(own.json, other.json)} />
      )}
    </div>
  )
}

function VersionComparison({ trace, exchange }: { trace: Trace; exchange: Exchange }): ReactNode {
  const t = useExplainText()
  const view = useTraceView()
  const [{ recordedVersion, rows }] = useState(() => compareVersions(trace, exchange, getCursorSeq(view.getState())))
  return (
    <div className="side-by-side-grid" tabIndex={0}>
      {comparedVersions.map((version) => (
        <div key={version} className="row">
          <strong>A2A {version}</strong>
          {version === recordedVersion ? (
            <Badge tone="accent" icon={Cable}>
              {t('recorded')}
            </Badge>
          ) : (
            <Badge>{t('translated')}</Badge>
          )}
        </div>
      ))}
      {rows.map(({ eventNumber, recorded, converted }) => (
        <Fragment key={eventNumber ?? 0}>
          <h3>{eventNumber ? t('event', { number: eventNumber, total: exchange.chunks.length }) : t('request')}</h3>
          {comparedVersions.map((version) => (
            <VersionPane
              key={version}
              own={version === recordedVersion ? recorded : converted}
              other={version === recordedVersion ? converted : recorded}
            />
          ))}
        </Fragment>
      ))}
      {rows.length <= exchange.chunks.length && <p>{t('repeatsOmitted')}</p>}
    </div>
  )
}

/** Opens a dialog that shows `exchange` encoded as A2A 0.3 and as 1.0. */
export function CompareVersionsButton({ exchange }: { exchange: Exchange }): ReactNode {
  const t = useExplainText()
  const trace = useTraceViewStore((viewState) => viewState.trace)
  const [open, setOpen] = useState(false)
  if (!trace || !isComparable(exchange)) return null
  return (
    <>
      <Button
        className="compare-versions"
        size="small"
        icon={Columns2}
        title={t('compare')}
        onClick={() => setOpen(true)}
      >
        <span>{t('compare')}</span>
      </Button>
      {open && (
        <Dialog
          className="side-by-side"
          title={t('compare')}
          description={t('compareDescription')}
          onClose={() => setOpen(false)}
        >
          <VersionComparison trace={trace} exchange={exchange} />
        </Dialog>
      )}
    </>
  )
}
