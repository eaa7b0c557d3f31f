// gRPC server reflection, with which tools such as grpcurl call an agent without a2a.proto.
import type { ServerHttp2Stream } from 'node:http2'
import { toBinary, type DescFile } from '@bufbuild/protobuf'
import { FileDescriptorProtoSchema } from '@bufbuild/protobuf/wkt'
import { encodeBase64 } from '../../../../core/common/bytes'
import { getProblemText } from '../../../../core/common/problem'
import { grpcStatusNames } from '../../../../core/protocol/grpc'
import { buildFile } from '../../../../core/protocol/protobuf/build-file'
import { decodeMessage } from '../../../../core/protocol/protobuf/messages'
import { services } from '../../../../core/protocol/protobuf/services'
import { statusFile } from '../../../../core/protocol/protobuf/status'
import { createFrameReader } from '../../../shared/system/grpc-frames'
import type { GrpcResponse } from './response'

interface ReflectionRequest {
  fileByFilename?: string
  fileContainingSymbol?: string
  listServices?: string
}

export const REFLECTION_PATH = /^\/grpc\.reflection\.v1(?:alpha)?\.ServerReflection\/ServerReflectionInfo$/

const [requestType, responseType] = buildFile({
  packageName: 'grpc.reflection.v1',
  messages: {
    Request: 'oneof string fileByFilename = 3; oneof string fileContainingSymbol = 4; oneof string listServices = 7',
    Response: `oneof Files fileDescriptorResponse = 4; oneof Services listServicesResponse = 6;
      oneof Failure errorResponse = 7`,
    Files: 'repeated bytes fileDescriptorProto = 1',
    Services: 'repeated Service service = 1',
    Service: 'string name = 1',
    Failure: 'int32 errorCode = 1; string errorMessage = 2',
  },
}).messages

const files = [...services.flatMap(({ file }) => [file, ...file.dependencies]), statusFile]

const definesSymbol = (file: DescFile, symbol: string): boolean =>
  [...file.services, ...file.messages, ...file.enums].some(({ typeName }) => `${symbol}.`.startsWith(`${typeName}.`))

function createReflectionResponse({
  fileByFilename,
  fileContainingSymbol = '',
  listServices,
}: ReflectionRequest): object {
  if (listServices !== undefined)
    return { listServicesResponse: { service: services.map(({ typeName }) => ({ name: typeName })) } }
  const file = files.find(
    (candidate) => candidate.proto.name === fileByFilename || definesSymbol(candidate, fileContainingSymbol),
  )
  if (!file)
    return {
      errorResponse: { errorCode: grpcStatusNames.indexOf('NOT_FOUND'), errorMessage: 'No such file or symbol.' },
    }
  const descriptors = [file, ...file.dependencies].map(({ proto }) => toBinary(FileDescriptorProtoSchema, proto))
  return { fileDescriptorResponse: { fileDescriptorProto: descriptors.map(encodeBase64) } }
}

/** The descriptors are those of the specification, so a call needs no token and is not recorded. */
export function serveReflection(stream: ServerHttp2Stream, response: GrpcResponse): void {
  const reader = createFrameReader((message) => {
    const request = JSON.parse(decodeMessage(requestType!, message)) as ReflectionRequest
    response.writeMessage(responseType!, createReflectionResponse(request))
  })
  function readRequests(bytes: Buffer): void {
    try {
      response.resetIfBacklogged()
      reader.feed(bytes)
    } catch (error) {
      stream.off('data', readRequests)
      response.end({ grpcStatus: 'INVALID_ARGUMENT', message: getProblemText(error).en })
    }
  }
  stream.on('data', readRequests).once('end', () => response.end())
}
