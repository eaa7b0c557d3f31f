import { BookOpen, Braces, Check, Download, File, X, type LucideIcon } from 'lucide-react'
import { memo, useState, type ReactNode } from 'react'
import { toStandardBase64 } from '../../../core/common/bytes'
import type { DataPart, FilePart, Part } from '../../../core/protocol/model'
import { readDecision, readToolConfirmation, type ToolConfirmation } from '../../../core/protocol/tool-confirmation'
import { readToolPart } from '../../../core/protocol/tool-parts'
import { tryParseJson } from '../../../core/common/json'
import { Button, CopyButton, formatBytes, IconButton, JsonView, saveFile, showToast } from '..'
import { SourceList } from '../markdown/citation'
import { Markdown } from '../markdown/markdown'
import { ExternalLink } from '../external-link'
import { getPartSources } from '../markdown/sources'
import { decodeBase64, getDecodedSize } from './file-part'
import './parts.css'
import { usePartsText } from './messages'
import { ToolPartView } from './tool-part-view'

const INITIAL_PART_COUNT = 20
const MAX_PREVIEW_BYTES = 500_000
const MAX_PREVIEW_CHARACTERS = 2000

interface PartFrameProps {
  icon: LucideIcon
  name: string
  detail?: string
  actions?: ReactNode
  children?: ReactNode
}

function PartFrame({ icon: Icon, name, detail, actions, children }: PartFrameProps): ReactNode {
  return (
    <figure className="part">
      <figcaption className="row">
        <Icon />
        <strong className="truncate">{name}</strong>
        <span className="muted truncate grow">{detail}</span>
        {actions}
      </figcaption>
      {children && (
        <div className="part-body" tabIndex={0}>
          {children}
        </div>
      )}
    </figure>
  )
}

function JsonPartView({ part }: { part: DataPart }): ReactNode {
  const t = usePartsText()
  const sources = getPartSources(part)
  const formatJson = (): string => JSON.stringify(part.data, null, 2)
  const actions = (
    <>
      <CopyButton text={formatJson} />
      <IconButton
        size="small"
        icon={Download}
        label={t('save', { name: 'data.json' })}
        onClick={() => saveFile('data.json', formatJson())}
      />
    </>
  )
  const heading =
    sources.length > 0
      ? { icon: BookOpen, name: t('sources', { count: sources.length }) }
      : { icon: Braces, name: t('data') }
  return (
    <PartFrame {...heading} detail={part.mediaType} actions={actions}>
      {sources.length > 0 ? <SourceList sources={sources} /> : <JsonView value={part.data} />}
    </PartFrame>
  )
}

const DataPartView = memo(function DataPartView({
  part,
  decidedToolName,
}: {
  part: DataPart
  decidedToolName?: string
}): ReactNode {
  const t = usePartsText()
  const confirmation = readToolConfirmation(part)
  if (confirmation)
    return (
      <>
        <p>{confirmation.hint ?? t('confirmation')}</p>
        <ToolPartView toolPart={confirmation.call} isInitiallyOpen />
      </>
    )
  const isApproved = readDecision(part)
  if (isApproved !== undefined)
    return (
      <p className="row">
        {isApproved ? <Check /> : <X />}
        <span>{t(isApproved ? 'approved' : 'rejected')}</span>
        <code className="truncate">{decidedToolName}</code>
      </p>
    )
  const toolPart = readToolPart(part)
  return toolPart ? <ToolPartView toolPart={toolPart} /> : <JsonPartView part={part} />
})

function renderFilePreview(bytes: string, mediaType: string, name: string): ReactNode {
  const [type = ''] = mediaType.toLowerCase().split(';')
  if (/^image\/[\w.+-]+$/.test(type)) return <img src={`data:${type};base64,${toStandardBase64(bytes)}`} alt={name} />
  if (!/^text\/|json$/.test(type) || getDecodedSize(bytes) > MAX_PREVIEW_BYTES) return undefined
  const text = new TextDecoder().decode(decodeBase64(bytes))
  const json = type.endsWith('json') ? tryParseJson(text) : undefined
  if (json !== undefined) return <JsonView value={json} />
  return text && <pre>{text.length > MAX_PREVIEW_CHARACTERS ? `${text.slice(0, MAX_PREVIEW_CHARACTERS)}…` : text}</pre>
}

const FilePartView = memo(function FilePartView({
  part: { bytes, url, filename, mediaType = '' },
}: {
  part: FilePart
}): ReactNode {
  const t = usePartsText()
  const name = filename || t('file')
  if (bytes === undefined)
    return (
      <PartFrame icon={File} name={name} detail={mediaType}>
        <ExternalLink href={url} />
        <p className="muted">{t('notFetched')}</p>
      </PartFrame>
    )
  const downloadFile = (): void => {
    const content = decodeBase64(bytes)
    if (content) saveFile(name, content)
    else showToast(() => usePartsText.translate('notBase64'), { tone: 'danger' })
  }
  const detail = [formatBytes(getDecodedSize(bytes)), mediaType].filter(Boolean).join(' · ')
  const actions = <IconButton size="small" icon={Download} label={t('save', { name })} onClick={downloadFile} />
  return (
    <PartFrame icon={File} name={name} detail={detail} actions={actions}>
      {renderFilePreview(bytes, mediaType, name)}
    </PartFrame>
  )
})

function mergeTextParts(parts: readonly Part[]): Part[] {
  const joined: Part[] = []
  for (const part of parts) {
    const last = joined.at(-1)
    if (part.kind === 'text' && last?.kind === 'text')
      joined[joined.length - 1] = { ...last, text: last.text + part.text }
    else joined.push(part)
  }
  return joined
}

interface PartsViewProps {
  parts: readonly Part[]
  /** The confirmations that the decisions in `parts` refer to. */
  confirmations?: ToolConfirmation[]
}

/** Renders text parts as Markdown and previews data and file parts. Citations refer to the sources in a data part. */
export function PartsView({ parts, confirmations }: PartsViewProps): ReactNode {
  const t = usePartsText()
  const [visibleCount, setVisibleCount] = useState(INITIAL_PART_COUNT)
  const mergedParts = mergeTextParts(parts)
  const visibleParts = mergedParts.slice(0, visibleCount)
  const sources = visibleParts.flatMap(getPartSources)
  const findDecidedToolName = (part: Part): string | undefined =>
    confirmations?.find(({ id }) => id === readToolPart(part)?.id)?.call.name
  return (
    <div className="stack">
      {visibleParts.map((part, index) => {
        if (part.kind === 'text') return <Markdown key={index} text={part.text} sources={sources} />
        return part.kind === 'data' ? (
          <DataPartView key={index} part={part} decidedToolName={findDecidedToolName(part)} />
        ) : (
          <FilePartView key={index} part={part} />
        )
      })}
      {mergedParts.length > visibleCount && (
        <Button size="small" onClick={() => setVisibleCount(visibleCount * 3)}>
          {t('moreParts', { count: mergedParts.length - visibleCount })}
        </Button>
      )}
    </div>
  )
}
