// The fields of a request that the user edits before it is sent, and their draft, which has a placeholder instead of each credential.
import { useState } from 'react'
import { tryParseJson } from '../../../core/common/json'
import { isJsonEqual } from '../../../core/common/three-way-merge'
import { parseHeaderLine } from '../../../core/protocol/header-line'
import { isPublicHeader } from '../../../core/trace/masking/credential-names'
import { replaceBodyCredentials, replaceUrlCredentials } from '../../../core/trace/masking/http-credentials'
import { createPlaceholderSource, isMasked } from '../../../core/trace/masking/placeholder'
import { checkConnection } from '../../host-client/check-connection'
import { getDraft, setDraft, type DraftKey } from './draft-store'

export interface ResendFields {
  method: string
  url: string
  headerText: string
  body: string
}

/** Indents JSON for editing, unless re-serialising would change more than whitespace, as it does for `1.0`. */
export function formatJsonBody(body: string): string {
  const json = tryParseJson(body)
  return JSON.stringify(json) === body ? JSON.stringify(json, null, 2) : body
}

/** Any header may hold a credential, so a typed value is kept only if the header's name is on the allowlist. */
export function maskResendFields(fields: ResendFields, recordedFields: ResendFields): ResendFields {
  const getPlaceholder = createPlaceholderSource()
  const visitor = { replace: ({ value }: { value: string }) => (isMasked(value) ? value : getPlaceholder(value)) }
  const recordedLines = new Set(recordedFields.headerText.split('\n'))
  const headerLines = fields.headerText.split('\n').flatMap((line) => {
    const [name, value = ''] = parseHeaderLine(line) ?? []
    if (!name) return []
    return recordedLines.has(line) || isPublicHeader(name) ? line : `${name}: ${visitor.replace({ value })}`
  })
  return {
    method: fields.method,
    url: replaceUrlCredentials(fields.url, visitor),
    headerText: headerLines.join('\n'),
    body: replaceBodyCredentials(fields.body, visitor),
  }
}

/** The credentials that the user types exist only in the component's state. */
export function useResendFields(
  draftKey: DraftKey,
  recordedFields: ResendFields,
): [ResendFields, (change: Partial<ResendFields>) => void] {
  const [fields, setFields] = useState(() => getDraft<ResendFields>(draftKey) ?? recordedFields)
  function updateFields(change: Partial<ResendFields>): void {
    if (!checkConnection()) return
    const nextFields = { ...fields, ...change }
    setFields(nextFields)
    setDraft(
      draftKey,
      isJsonEqual(nextFields, recordedFields) ? undefined : maskResendFields(nextFields, recordedFields),
    )
  }
  return [fields, updateFields]
}
