import { Crosshair } from 'lucide-react'
import type { MouseEvent, ReactNode } from 'react'
import { resolveLinkUrl } from '../../../core/lessons/link-url'
import { parseRecordLink } from '../../../core/lessons/record-link'
import { showErrorToast } from '../../components'
import { renderMarkdown } from '../../components/markdown/render-markdown'
import { ExternalLink } from '../../components/external-link'
import { LessonImage } from './lesson-image'
import { selectMatchedRecord, useLessonStore } from './lesson-store'

/** `#name` selects the record that the step's matcher of that name matched, and `spec:3.1.2` opens that section. */
function LessonLink({ href = '', children }: { href?: string; children?: ReactNode }): ReactNode {
  const stepMatch = useLessonStore(({ session }) => session?.proofs[session.index])
  const link = parseRecordLink(href)
  if (link && stepMatch && Object.hasOwn(stepMatch.seqs, link.matcherName)) {
    const handleClick = (event: MouseEvent): void => {
      event.preventDefault()
      selectMatchedRecord(stepMatch, link).catch(showErrorToast)
    }
    // A link wraps with its sentence, which a button does not.
    return (
      <a href={href} className="lesson-record-link" onClick={handleClick}>
        <Crosshair />
        {children}
      </a>
    )
  }
  return <ExternalLink href={resolveLinkUrl(href)}>{children}</ExternalLink>
}

export const LessonMarkdown = ({ text }: { text: string }): ReactNode => (
  <div className="markdown">{renderMarkdown(text, { a: LessonLink, img: LessonImage })}</div>
)
