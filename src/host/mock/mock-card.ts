// The card that a mock serves: the recorded one, in which every endpoint is the mock's.
import { defaultCodec, rpcCodec } from '../../agents/server/card/served-codecs'
import { isObject, type JsonObject } from '../../core/common/json'
import { readString } from '../../core/common/json-fields'
import { readCard } from '../../core/protocol/card/card'
import type { Codec } from '../../core/protocol/codecs/codec'
import { getCodec } from '../../core/protocol/codecs/registry'
import { findBinding } from '../../core/protocol/dialect'
import { parseHttpUrl } from '../../core/protocol/url'
import { rewriteCardUrls } from '../tap/card-urls'

const INTERFACE_LISTS = ['supportedInterfaces', 'supported_interfaces', 'additionalInterfaces', 'additional_interfaces']
const BINDING_FIELDS = ['protocolBinding', 'protocol_binding', 'transport', 'preferredTransport', 'preferred_transport']
/** `rewriteCardUrls` replaces it. */
const PLACEHOLDER_URL = 'http://localhost/'

const findBindingField = (json: JsonObject): string | undefined => BINDING_FIELDS.find((field) => json[field])

/** A mock serves the two HTTP bindings. */
function isServed(json: JsonObject): boolean {
  const binding = findBinding(readString(json[findBindingField(json) ?? '']) ?? rpcCodec.binding)
  return getCodec({ version: rpcCodec.version, binding })?.usesGrpcAddress === false
}

/** Converts another binding to JSON-RPC, and completes a URL that has a host but no scheme. */
function toServedInterface(json: JsonObject): JsonObject {
  if (!isServed(json)) return { ...json, [findBindingField(json) ?? '']: rpcCodec.binding, url: PLACEHOLDER_URL }
  const url = readString(json.url)
  return url && !url.startsWith('/') && !parseHttpUrl(url)
    ? { ...json, url: `http://${url.replace(/^\w+:\/\//, '')}` }
    : json
}

function selectServedInterfaces(list: unknown[]): JsonObject[] {
  const interfaces = list.filter(isObject)
  return (interfaces.some(isServed) ? interfaces.filter(isServed) : interfaces.slice(0, 1)).map(toServedInterface)
}

/** A 1.0 card has no `url`, so a client that declares no version could not read the older interfaces that it lists. */
function addLegacyFields(json: JsonObject, codec: Codec): JsonObject {
  const interfaces = readCard(json).card.interfaces.flatMap(({ url, version, binding }) =>
    binding ? [{ url, dialect: getCodec({ version, binding }) }] : [],
  )
  const needsLegacyFields = json.supportedInterfaces && !json.url && interfaces.some(({ dialect }) => dialect.isLegacy)
  if (!codec.isLegacy || !needsLegacyFields) return json
  return codec.encodeServerCard({ fields: json, interfaces, requiresBearerToken: false })
}

/** For a recording that has no card. */
export function createDefaultCard(name: string): JsonObject {
  const modes = ['text/plain']
  return defaultCodec.encodeServerCard({
    fields: {
      name,
      description: `A mock of ${name}, whose own card was not recorded.`,
      version: '1.0.0',
      capabilities: { streaming: true },
      defaultInputModes: modes,
      defaultOutputModes: modes,
      skills: [{ id: 'replay', name: 'Replay', description: 'Replays recorded responses.', tags: ['mock'] }],
    },
    interfaces: [rpcCodec, defaultCodec].map((dialect) => ({ url: PLACEHOLDER_URL, dialect })),
    requiresBearerToken: false,
  })
}

/** A signature does not cover the new endpoints, and an endpoint's query may have had a key, so both are removed. */
export function formatMockCard(recordedCard: JsonObject, codec: Codec, origin: string): string {
  const { signatures: _signatures, ...card } = toServedInterface(recordedCard)
  for (const field of INTERFACE_LISTS) if (Array.isArray(card[field])) card[field] = selectServedInterfaces(card[field])
  const text = JSON.stringify(addLegacyFields(card, codec))
  return rewriteCardUrls(text, true, (url) => origin + (parseHttpUrl(url)?.pathname ?? '/')) ?? text
}
