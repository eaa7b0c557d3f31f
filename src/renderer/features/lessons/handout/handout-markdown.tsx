import type { ComponentProps, ReactNode } from 'react'
import { isFileUrl, parseImageUrl, toDataUrl } from '../../../../core/lessons/asset-path'
import type { LessonBundle } from '../../../../core/lessons/lesson-files'
import { resolveLinkUrl } from '../../../../core/lessons/link-url'
import { ExternalLink } from '../../../components/external-link'
import { renderMarkdown } from '../../../components/markdown/render-markdown'

/** A link to a record becomes plain text, because a handout has no trace. */
function HandoutLink({ href = '', children }: ComponentProps<'a'>): ReactNode {
  return (
    <span className={href.startsWith('spec:') ? 'spec-link' : undefined}>
      <ExternalLink href={resolveLinkUrl(href)}>{children}</ExternalLink>
    </span>
  )
}

function renderImage({ src = '', alt }: ComponentProps<'img'>, assets: LessonBundle['assets']): ReactNode {
  if (src.startsWith('data:image/')) return <img src={src} alt={alt} />
  if (!isFileUrl(src)) return <ExternalLink href={src}>{alt || undefined}</ExternalLink>
  const { path, mediaType } = parseImageUrl(src)
  return <img src={toDataUrl(mediaType, assets[path] ?? '')} alt={alt} />
}

export const renderHandoutMarkdown = (text: string, assets: LessonBundle['assets']): ReactNode =>
  renderMarkdown(text, { a: HandoutLink, img: (props) => renderImage(props, assets) })
