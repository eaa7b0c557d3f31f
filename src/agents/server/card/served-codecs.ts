// The codecs of the interfaces that every hosted agent serves.
import { getCodec } from '../../../core/protocol/codecs/registry'

export const rpcCodec = getCodec({ version: '1.0', binding: 'JSONRPC' })
export const restCodec = getCodec({ version: '1.0', binding: 'HTTP+JSON' })
/** Used for a request that declares no version (1.0 §3.6.2). */
export const defaultCodec = getCodec({ version: '0.3', binding: 'JSONRPC' })
/** Served only while gRPC is switched on. */
export const grpcCodecs = (['1.0', '0.3'] as const).map((version) => getCodec({ version, binding: 'GRPC' }))
