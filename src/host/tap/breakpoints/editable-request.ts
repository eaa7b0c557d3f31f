// Masks a held request for the window, and puts the caller's credentials back into the body that the window returns.
import { Problem } from '../../../core/common/problem'
import type { HeldRequestFields } from '../../../core/host-api/taps'
import { declareUtf8, getResendHeaders } from '../../../core/trace/format/body'
import { createExchangeId, type RequestRecord } from '../../../core/trace/format/record'
import { createFieldEdit, visitBodyFields } from '../../../core/trace/masking/body-fields'
import { CredentialPolicy } from '../../../core/trace/masking/credential-policy'
import type { Mask } from '../../../core/trace/masking/mask'
import { PLACEHOLDER } from '../../../core/trace/masking/placeholder'
import { applyEdits, type TextEdit } from '../../../core/trace/masking/spans'
import { classifyRequest } from '../forwarding/classify-request'
import type { ProxiedRequest } from '../forwarding/proxied-request'

export interface EditedRequest {
  /** Its `httpRequest` has the credentials. Its `fields` keep the placeholders, wherever the user has moved them. */
  request: ProxiedRequest
  /** The credentials that were masked, so that an echo of one can be masked too. */
  secrets: string[]
}

export interface EditableRequest {
  maskedFields: HeldRequestFields
  applyEdit(maskedBody: string): EditedRequest
}

function restoreSecrets(body: string, getSecret: (placeholder: string) => string | undefined): string {
  const edits: TextEdit[] = []
  visitBodyFields(body, (field) => {
    // A credential in a webhook's URL was percent-decoded when it was masked.
    const encode = field.name === 'url' && !field.section ? encodeURIComponent : String
    const value = field.value.replace(PLACEHOLDER, (placeholder) => {
      const secret = getSecret(placeholder)
      return secret === undefined ? placeholder : encode(secret)
    })
    if (value !== field.value) edits.push(createFieldEdit(field, value))
  })
  return applyEdits(body, edits)
}

export function createEditableRequest(original: ProxiedRequest, mask: Mask): EditableRequest {
  const { fields, httpRequest } = original
  const secrets = new Map<string, string>()
  function getPlaceholder(secret: string): string {
    const placeholder = mask.getPlaceholder(secret)
    secrets.set(placeholder, secret)
    return placeholder
  }
  const record: RequestRecord = { type: 'request', t: 0, id: createExchangeId(), ...fields }
  const masked = new CredentialPolicy({ ...mask, getPlaceholder }).maskRecord(record) as RequestRecord
  const { method, url, body = '' } = masked
  const bodyPlaceholders = new Set(body.match(PLACEHOLDER))

  /** A header's credential is not restored, because in a body it could reach a party that it was not meant for. */
  function getSecret(placeholder: string): string | undefined {
    if (bodyPlaceholders.has(placeholder)) return secrets.get(placeholder)
    throw new Problem(
      {
        en: `${placeholder} is not a masked value of this request’s body. Replace it with the value to send.`,
        zh: `${placeholder} 不是该请求体中被遮盖的值，请把它替换为要发送的值。`,
      },
      'invalid',
    )
  }

  return {
    maskedFields: { method, url, headerText: masked.headers.map((header) => header.join(': ')).join('\n'), body },
    applyEdit(maskedBody) {
      const bytes = Buffer.from(restoreSecrets(maskedBody, getSecret))
      const headers = declareUtf8(getResendHeaders(fields)).filter(([name]) => !/^content-length$/i.test(name))
      const editedFields = { ...fields, headers, body: maskedBody, base64: undefined, charset: undefined }
      const { call, parsedRequest } = classifyRequest(editedFields, httpRequest.url, true)
      return {
        request: {
          ...original,
          httpRequest: { ...httpRequest, headers, body: bytes },
          fields: editedFields,
          call,
          parsedRequest,
        },
        secrets: [...bodyPlaceholders].flatMap((placeholder) => secrets.get(placeholder) ?? []),
      }
    },
  }
}
