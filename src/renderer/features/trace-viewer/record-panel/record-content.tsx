import { Download } from 'lucide-react'
import { useMemo, type ReactNode } from 'react'
import { getBodyBytes, isBinaryChunk, type RecordedBody } from '../../../../core/trace/format/body'
import { explainHeader } from '../../../../core/explain/glossary/glossary'
import { tryParseJson } from '../../../../core/common/json'
import type { HeaderList } from '../../../../core/protocol/http'
import type { Exchange } from '../../../../core/trace/exchange'
import type { Trace } from '../../../../core/trace/trace'
import { ExplainedJson } from '../../../widgets/explain/explained-json'
import { TermDescription } from '../../../widgets/explain/explanation'
import { CopyButton, IconButton, JsonView, saveFile, SegmentedControl } from '../../../components'
import { getRecordFindings } from '../../../state/trace-selectors/findings'
import { formatRawText } from './raw-text'
import type { RecordDetails } from './record-details'
import { useScrollToSelectedField, useSelectedFieldName } from './selected-field'
import { useLogText } from '../common/messages'
import { useTraceView, useTraceViewStore } from '../../../state/trace-view/trace-view-context'
import { contentFormats, type ContentFormat } from '../../../state/trace-view/trace-view-store'

const useContentFormat = (): ContentFormat => useTraceViewStore((viewState) => viewState.contentFormat)

const MAX_VISIBLE_CHARACTERS = 30_000

function RawContent({ details }: { details: RecordDetails }): ReactNode {
  const t = useLogText()
  const { text, isBinary, hasByteOrderMark, charset } = formatRawText(details.getChunks(), MAX_VISIBLE_CHARACTERS)
  if (!text) return <p className="muted">{t('noBody')}</p>
  return (
    <div className="record-raw">
      {isBinary && <p className="muted">{t('binaryBody')}</p>}
      {hasByteOrderMark && <p className="muted">{t('byteOrderMark')}</p>}
      {charset && <p className="muted">{t('decodedFrom', { charset: charset.toUpperCase() })}</p>}
      <pre className="record-content">{text.slice(0, MAX_VISIBLE_CHARACTERS)}</pre>
      {text.length > MAX_VISIBLE_CHARACTERS && <p className="muted">{t('shortened')}</p>}
    </div>
  )
}

function HeaderLines({ headers }: { headers: HeaderList }): ReactNode {
  const selectedName = useSelectedFieldName('headers')?.toLowerCase()
  return (
    <div className="record-content record-headers">
      {headers.map(([name, value], index) => {
        const term = explainHeader(name)
        return (
          <div key={index} data-selected={name.toLowerCase() === selectedName}>
            <code>
              <span className="json-key">{name}</span>: {value}
            </code>
            {term && (
              <p className="log-preview">
                <TermDescription term={term} />
              </p>
            )}
          </div>
        )
      })}
    </div>
  )
}

function HeadersContent({ details: { headers, trailers } }: { details: RecordDetails }): ReactNode {
  const t = useLogText()
  return (
    <>
      {headers.length === 0 ? <p className="muted">{t('noHeaders')}</p> : <HeaderLines headers={headers} />}
      {trailers && (
        <section className="record-trailers" aria-label={t('trailers')}>
          <p className="muted">{t('trailers')}</p>
          <HeaderLines headers={trailers} />
        </section>
      )}
    </>
  )
}

interface RecordContentProps {
  trace: Trace
  exchange: Exchange
  details: RecordDetails
}

function BodyContent({ trace, exchange, details }: RecordContentProps): ReactNode {
  const { bodySeq = -1 } = details
  const json = useMemo(() => tryParseJson(trace.getPayloadAt(bodySeq)?.data), [trace, bodySeq])
  const highlightedPaths = useMemo(() => getRecordFindings(trace, bodySeq).map(({ path }) => path), [trace, bodySeq])
  const selectedField = useSelectedFieldName('body')
  if (json === undefined) return <RawContent details={details} />
  return exchange.call ? (
    <ExplainedJson value={json} highlightedPaths={highlightedPaths} selectedField={selectedField} />
  ) : (
    <JsonView value={json} selectedField={selectedField} />
  )
}

export function ContentFormatSelector({ side }: Pick<RecordDetails, 'side'>): ReactNode {
  const t = useLogText()
  const { setOptions } = useTraceView()
  return (
    <SegmentedControl
      label={t('formats')}
      options={contentFormats.map((value) => ({ value, label: t(value === 'headers' ? `${side}Headers` : value) }))}
      value={useContentFormat()}
      onValue={(contentFormat) => setOptions({ contentFormat })}
    />
  )
}

export function ContentActions({ exchange, details }: Omit<RecordContentProps, 'trace'>): ReactNode {
  const t = useLogText()
  const format = useContentFormat()
  const getContentChunks = (): RecordedBody[] =>
    format === 'headers'
      ? [...details.headers, ...(details.trailers ?? [])].map((header) => ({ text: `${header.join(': ')}\n` }))
      : [...details.getChunks()]

  function saveContent(): void {
    const chunks = getContentChunks()
    const extension = chunks.some(isBinaryChunk) ? 'bin' : 'txt'
    saveFile(`${details.side}-${exchange.id}.${extension}`, chunks.map(getBodyBytes))
  }

  return (
    <>
      <CopyButton text={() => formatRawText(getContentChunks()).text} />
      <IconButton size="small" icon={Download} label={t('save')} onClick={saveContent} />
    </>
  )
}

export function RecordContent(props: RecordContentProps): ReactNode {
  const Content = { body: BodyContent, headers: HeadersContent, raw: RawContent }[useContentFormat()]
  return (
    <div ref={useScrollToSelectedField()}>
      <Content {...props} />
    </div>
  )
}
