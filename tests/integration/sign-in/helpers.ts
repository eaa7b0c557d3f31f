import { listSignInOptions } from '../../../src/core/host-api/sign-in'
import { readCard } from '../../../src/core/protocol/card/card'
import { createHttpRequest, readAllFiles, sendAndWait, startHost } from '../../support/host'
import {
  createOpenIdCardFields,
  startIdentityProvider,
  startProtectedAgent,
  submitProviderForms,
} from '../../support/identity-provider'
import { createCard } from '../../support/stub-agent'

export const listCardOptions = (cardFields) =>
  listSignInOptions(readCard(createCard('http://127.0.0.1', cardFields)).card)

/** The calls of a window for the saved agent `id`, all recorded in one trace. */
export function createAgentControls(host, id, agent) {
  const transport = host.createTrace('conversation', 'test')
  const { trace } = transport
  const traceId = trace.header.id
  const sendRequest = () => sendAndWait(transport, createHttpRequest(agent.origin, { to: id }))
  return {
    trace,
    sendRequest,
    getStatusCode: async () => (await sendRequest()).response?.status,
    getSignInStatus: () => host.state.current.agents.find((entry) => entry.id === id).credential?.signIn,
    startSignIn: (config) => host.call('signIn.start', { id, traceId, config }),
    waitForSignIn: () => host.call('signIn.wait', { traceId }),
    cancelSignIn: () => host.call('signIn.cancel', { traceId }),
    signOut: () => host.call('signIn.signOut', { id, traceId }),
  }
}

export async function startSignInFixture(hostOptions = {}) {
  const [host, identityProvider] = await Promise.all([startHost(hostOptions), startIdentityProvider()])
  const agent = await startProtectedAgent(identityProvider)
  const { id } = await host.call('agents.saveRemote', { url: agent.origin })
  const controls = createAgentControls(host, id, agent)
  const config = { ...listCardOptions(createOpenIdCardFields(identityProvider.issuer))[0], clientId: 'baton' }

  async function signIn(signInConfig = config) {
    const prompt = await controls.startSignIn(signInConfig)
    await Promise.all([controls.waitForSignIn(), submitProviderForms(prompt.url)])
    return prompt
  }

  /** Returns the provider's codes and tokens that occur in a record, a file or the window's state. */
  function findExposedSecrets() {
    host.traces.flush()
    const text = JSON.stringify([controls.trace.records, host.state.current]) + readAllFiles(host.dataDir)
    return identityProvider.secrets.filter((secret) => text.includes(secret))
  }

  return { ...identityProvider, ...controls, host, agent, id, config, signIn, findExposedSecrets }
}
