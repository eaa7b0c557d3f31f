import { specHeadings, type SpecSection } from '../explain/glossary/spec-headings'
import { createSpecLink } from '../protocol/rules/spec-link'

/** Returns the URL of the specification's section for a link such as `spec:3.1.2`, and any other `href` unchanged. */
export function resolveLinkUrl(href: string): string {
  const heading = specHeadings[/^spec:([\dAB.]+)$/.exec(href)?.[1] as SpecSection]
  return heading ? createSpecLink(heading).url : href
}
