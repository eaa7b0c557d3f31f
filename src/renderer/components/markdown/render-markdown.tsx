import { Image } from 'lucide-react'
import type { ReactNode } from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import { Citation } from './citation'
import { exceedsComplexityLimit, remarkPlugins } from './remark-plugins'
import { ExternalLink } from '../external-link'
import { useMarkdownText } from './messages'

export function MarkdownImage({ src, alt }: { src?: string; alt?: string }): ReactNode {
  const t = useMarkdownText()
  if (src?.startsWith('data:image/')) return <img src={src} alt={alt} />
  return (
    <ExternalLink href={src} title={t('imageNotLoaded')}>
      <Image /> {alt || t('image')} {t('notLoaded')}
    </ExternalLink>
  )
}

function TaskListCheckbox({ checked }: { checked?: boolean }): ReactNode {
  return <input type="checkbox" disabled checked={checked} aria-label={useMarkdownText()('done')} />
}

const components: Components = {
  a: ({ href, children }) => <ExternalLink href={href}>{children}</ExternalLink>,
  img: MarkdownImage,
  input: TaskListCheckbox,
  cite: Citation,
}

/** Only `ExternalLink` and `MarkdownImage` use a URL, and both are stricter than the default transform. */
const preserveUrl = (url: string): string => url

/** `overrides` renders the links or images of text with application-specific URLs, which it must treat as untrusted. */
export function renderMarkdown(source: string, overrides: Pick<Components, 'a' | 'img'> = {}): ReactNode {
  if (exceedsComplexityLimit(source)) return <p className="markdown-plain">{source}</p>
  // ReactMarkdown has no hooks. A direct call parses within the caller's time slice instead of during React's render.
  return ReactMarkdown({
    children: source,
    remarkPlugins,
    components: { ...components, ...overrides },
    urlTransform: preserveUrl,
  })
}
