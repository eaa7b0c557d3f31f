import { testClient } from './sdk-client'
import { testMock } from './sdk-mock'
import { testServer } from './sdk-server'
import { sdks } from './sdks'
import { describePeer } from './toolchains'

for (const sdk of sdks)
  describePeer(sdk, () => {
    testServer(sdk)
    testClient(sdk)
    testMock(sdk)
  })
