// Rewrites the endpoint URLs in an agent card to the tap's origin.
import { parseHttpUrl, isLoopback, isWildcard } from '../../core/protocol/url'
import { isObject, tryParseJson, formatJsonValue, type JsonObject } from '../../core/common/json'
import { createFieldEdit, visitJsonFields, type BodyField } from '../../core/trace/masking/body-fields'
import { applyEdits, type TextEdit } from '../../core/trace/masking/spans'

/** Returns undefined if `address` is not on `target`, the server that the tap at `tapOrigin` forwards to. */
export function toTapUrl(address: string, target: URL, tapOrigin: string): string | undefined {
  const url = parseHttpUrl(address)
  const isTarget = url?.port === target.port && (url.hostname === target.hostname || isLoopback(url) || isWildcard(url))
  return isTarget ? address.trim().replace(/^https?:\/\/[^/?#]*/i, tapOrigin) : undefined
}

function getHttpInterfaces(card: JsonObject): JsonObject[] {
  const listed = [
    card.supportedInterfaces,
    card.additionalInterfaces,
    card.supported_interfaces,
    card.additional_interfaces,
  ]
  return [card, ...listed.flat()]
    .filter(isObject)
    .filter(
      (cardInterface) =>
        !/grpc/i.test(
          formatJsonValue(cardInterface.protocolBinding ?? cardInterface.transport ?? cardInterface.preferredTransport),
        ),
    )
}

const CARD_FIELDS = ['skills', 'capabilities', 'protocolVersion', 'supportedInterfaces', 'supported_interfaces']

/** Returns the `url` fields of the card's HTTP interfaces, with their offsets in `body`. */
function findEndpointFields(body: string, isCardExpected: boolean): BodyField[] {
  const urlFields: BodyField[] = []
  visitJsonFields(body, (field) => {
    if (field.kind === 'string' && field.name === 'url') urlFields.push(field)
  })
  // Each URL is replaced by its index, so that a parsed interface identifies its field.
  const indexEdits = urlFields.map((field, index) => createFieldEdit(field, String(index)))
  const json = tryParseJson(applyEdits(body, indexEdits))
  const card = isObject(json) && isObject(json.result) ? json.result : json
  if (!isObject(card)) return []
  if (!isCardExpected && !('name' in card && CARD_FIELDS.some((name) => name in card))) return []
  return getHttpInterfaces(card)
    .flatMap(({ url }) => (typeof url === 'string' ? (urlFields[Number(url)] ?? []) : []))
    .filter(({ value }) => parseHttpUrl(value))
}

/**
 * Replaces each endpoint for which `rewriteUrl` returns a URL, and keeps every other character. Returns undefined if
 * nothing was replaced. Unless `isCardExpected`, `body` must have the fields of a card.
 */
export function rewriteCardUrls(
  body: string,
  isCardExpected: boolean,
  rewriteUrl: (url: string) => string | undefined,
): string | undefined {
  const edits: TextEdit[] = []
  for (const field of findEndpointFields(body, isCardExpected)) {
    const url = rewriteUrl(field.value)
    if (url) edits.push(createFieldEdit(field, url))
  }
  return edits.length > 0 ? applyEdits(body, edits) : undefined
}
