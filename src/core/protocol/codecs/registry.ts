import type { JsonObject } from '../../common/json'
import { readString } from '../../common/json-fields'
import type { AgentInterface } from '../card/interfaces'
import { parseVersion, type Dialect } from '../dialect'
import type { Binding, Version } from '../model'
import type { Codec } from './codec'
import { createGrpcCodec } from './grpc'
import { createJsonRpcCodec } from './json-rpc'
import { createV01Codec } from './json-rpc-v01'
import { createRestCodec } from './rest'

const createVersionCodecs = (createCodec: (version: Version) => Codec): Record<Exclude<Version, '0.1'>, Codec> => ({
  '1.0': createCodec('1.0'),
  '0.3': createCodec('0.3'),
  '0.2.5': createCodec('0.2.5'),
})

const restCodecs = createVersionCodecs(createRestCodec)
const grpcCodecs = createVersionCodecs(createGrpcCodec)

const codecs: Record<Binding, Record<Version, Codec>> = {
  JSONRPC: { ...createVersionCodecs(createJsonRpcCodec), '0.1': createV01Codec() },
  // 0.1 has no REST or gRPC binding.
  'HTTP+JSON': { ...restCodecs, '0.1': restCodecs['0.2.5'] },
  GRPC: { ...grpcCodecs, '0.1': grpcCodecs['0.2.5'] },
}

/**
 * Codecs are singletons, so `===` compares them. The argument can be a `Call` or an `AgentInterface`; an interface
 * whose binding Baton does not support has no codec.
 */
export function getCodec(dialect: Dialect): Codec
export function getCodec(dialect: { version: Version; binding?: Binding }): Codec | undefined
export function getCodec({ version, binding }: { version: Version; binding?: Binding }): Codec | undefined {
  return binding && codecs[binding][version]
}

/** Returns the codec to try when an agent rejects the version of `codec`: the same binding, in 1.0 or 0.3. */
export const getFallbackCodec = ({ binding, isLegacy }: Codec): Codec => codecs[binding][isLegacy ? '1.0' : '0.3']

/** Returns the codecs to try in order, starting with `codec`. They include 0.1 only if `card` declares no later version. */
export function getCodecSequence(codec: Codec, card: JsonObject): Codec[] {
  const declaredVersion = parseVersion(readString(card.protocolVersion)) ?? '0.1'
  const mayBeV01 =
    codec.binding === 'JSONRPC' && codec.isLegacy && declaredVersion === '0.1' && !card.supportedInterfaces
  return [codec, getFallbackCodec(codec), ...(mayBeV01 ? [codecs.JSONRPC['0.1']] : [])]
}

/** Returns `codec` if it supports ListTasks, or else that of an interface with the same binding that does. */
export function getListCodec(codec: Codec, interfaces: AgentInterface[]): Codec | undefined {
  const candidates = [
    codec,
    ...interfaces.filter(({ newerVersion }) => !newerVersion).map((agentInterface) => getCodec(agentInterface)),
  ]
  return candidates.find((candidate) => candidate?.supportsListTasks && candidate.binding === codec.binding)
}

const getInterfaceRank = ({ binding, newerVersion }: AgentInterface): number =>
  (newerVersion ? 2 : 0) + (binding === 'GRPC' ? 1 : 0)

/**
 * Returns the first supported interface (1.0 §8.3.2). It prefers one that matches both overrides, then one that
 * matches `binding`. Versions before 1.0 match each other. An interface of a newer version is the last choice. gRPC
 * comes after the HTTP bindings, because it rounds large numbers, and its port is outside a credential's origin.
 */
export function selectInterface(
  interfaces: AgentInterface[],
  { version, binding }: Partial<Dialect> = {},
): AgentInterface | undefined {
  const supportedInterfaces = interfaces
    .filter((candidate) => candidate.binding)
    .toSorted((a, b) => getInterfaceRank(a) - getInterfaceRank(b))
  const bindingMatches = supportedInterfaces.filter((candidate) => !binding || candidate.binding === binding)
  const fullMatch = bindingMatches.find(
    (candidate) => !version || (candidate.version === '1.0') === (version === '1.0'),
  )
  return fullMatch ?? bindingMatches[0] ?? supportedInterfaces[0]
}

/**
 * Returns a server's codec for the `A2A-Version` of a request, or undefined if that version is unsupported.
 * A missing or empty version means 0.3 (1.0 §3.6.2).
 */
export function negotiateCodec(binding: Binding, declaredVersion: string | undefined): Codec | undefined {
  if (!declaredVersion) return codecs[binding]['0.3']
  const isSupported = /^(1\.0|0\.[23])(\.\d+)?$/.test(declaredVersion)
  const version = isSupported ? parseVersion(declaredVersion) : undefined
  return version && codecs[binding][version]
}
