import type { Codec } from '../../../core/protocol/codecs/codec'
import { formatGrpcAddress } from '../../../core/protocol/grpc'
import type { Part } from '../../../core/protocol/model'
import type { JsonObject } from '../../../core/common/json'
import type { Language } from '../../../core/common/localized-text'
import { version } from '../../../../package.json'
import type { AgentDefinition } from '../../shared/agent-definition'
import type { ServerBehavior } from '../faults/faults'
import { defaultCodec, grpcCodecs, restCodec, rpcCodec } from './served-codecs'

export const REST_PATH = '/a2a/rest'
export const getRpcPath = (definition: AgentDefinition): string => definition.rpcPath ?? '/'
export const getInputModes = (definition: AgentDefinition): string[] => definition.card.inputModes ?? ['text/plain']

const defaultMediaTypes = { text: 'text/plain', data: 'application/json', file: 'application/octet-stream' }

/** A text part matches any input mode of the same top-level type. Another part must match a listed type or wildcard. */
export function isPartSupported(part: Part, inputModes: string[]): boolean {
  const mediaType = (part.mediaType ?? defaultMediaTypes[part.kind]).replace(/;.*/s, '').trim().toLowerCase()
  const typePrefix = `${mediaType.split('/')[0]}/`
  const matchesMode = (mode: string): boolean =>
    mode === mediaType ||
    mode === '*/*' ||
    mode === `${typePrefix}*` ||
    (part.kind === 'text' && mode.startsWith(typePrefix))
  return inputModes.some(matchesMode)
}

function localizeCard({ card, chineseCard }: AgentDefinition, language: Language): AgentDefinition['card'] {
  if (language === 'en' || !chineseCard) return card
  const skills = card.skills.map((skill) => ({ ...skill, ...chineseCard.skills[skill.id] }))
  return { ...card, ...chineseCard, skills }
}

interface CardOptions {
  baseUrl: string
  servesGrpc: boolean
  /** The card is for students, who need a token and cannot use push notifications. */
  isShared?: boolean
}

/** Returns the card in the layout of `codec`. */
export function buildAgentCard(
  definition: AgentDefinition,
  behavior: ServerBehavior,
  { baseUrl, servesGrpc, isShared = false }: CardOptions,
  codec: Codec,
  language: Language,
): JsonObject {
  const { name, description, skills, outputModes = ['text/plain'] } = localizeCard(definition, language)
  const advertisedUrl = behavior.getAdvertisedUrl(baseUrl)
  const rpcUrl = advertisedUrl + getRpcPath(definition)
  const grpcInterfaces = servesGrpc
    ? grpcCodecs.map((dialect) => ({ url: formatGrpcAddress(new URL(advertisedUrl)), dialect }))
    : []
  return codec.encodeServerCard({
    fields: {
      name,
      description,
      version,
      capabilities: { streaming: behavior.advertisesStreaming, pushNotifications: !isShared },
      defaultInputModes: getInputModes(definition),
      defaultOutputModes: outputModes,
      skills,
    },
    interfaces: [
      { url: rpcUrl, dialect: rpcCodec },
      { url: advertisedUrl + REST_PATH, dialect: restCodec },
      { url: rpcUrl, dialect: defaultCodec },
      ...grpcInterfaces,
    ],
    requiresBearerToken: isShared || behavior.token !== undefined,
  })
}
