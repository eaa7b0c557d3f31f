import { expect, test } from 'vitest'
import { getGrpcEndpointCandidates } from './grpc-endpoints'

test.each([
  ['agent.test:50051', 'http://agent.test', ['http://agent.test:50051/', 'https://agent.test:50051/']],
  ['agent.test:50051', 'https://agent.test', ['https://agent.test:50051/']],
  ['agent.test:443', 'http://agent.test', ['https://agent.test/']],
  ['grpc.agent.test', 'http://agent.test', ['https://grpc.agent.test/']],
  ['dns:///agent.test:1', 'https://agent.test', ['https://agent.test:1/']],
  ['grpc://agent.test:1', 'https://agent.test', ['http://agent.test:1/']],
  ['grpcs://agent.test:1', 'http://agent.test', ['https://agent.test:1/']],
  ['https://agent.test/a2a/grpc', 'http://agent.test', ['https://agent.test/']],
  ['[::]:50051', 'https://agent.test', ['https://agent.test:50051/']],
  ['localhost:50051', 'https://agent.test', ['https://agent.test:50051/']],
  ['', 'https://agent.test:1', ['https://agent.test:1/']],
  ['/grpc', 'https://agent.test:1', ['https://agent.test:1/']],
])('the address “%s” in a card from %s gives %j', (address, cardUrl, expectedEndpoints) => {
  const { assumed, others } = getGrpcEndpointCandidates(address, new URL(cardUrl))
  expect([assumed, ...others]).toEqual(expectedEndpoints)
})
