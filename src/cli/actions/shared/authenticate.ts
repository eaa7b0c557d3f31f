// Gives an agent the client certificate and the sign-in that a command asks for. Both last until the process exits.
import { A2AClient } from '../../../core/client/a2a-client'
import type { AgentAddress } from '../../../core/client/connection/agent-address'
import { getProblemText, Problem } from '../../../core/common/problem'
import { MAX_CERTIFICATE_FILE_BYTES } from '../../../core/host-api/client-certificate'
import {
  DEFAULT_OPEN_ID_SCOPE,
  listProviderUrls,
  listSignInOptions,
  type SignInConfig,
  type SignInOption,
  type SignInPrompt,
} from '../../../core/host-api/sign-in'
import { extendGrant } from '../../../host/agent-registry/extend-grant'
import type { Host } from '../../../host/host'
import { readFileWithLimit } from '../../../host/system/files'
import type { TraceLog } from '../../../host/traces/trace-log'
import { createInputError } from './input-error'

export interface CertificateParams {
  certificatePath: string
  keyPath?: string
  passphrase?: string
}

export interface SignInParams {
  /** The card supplies the provider unless `issuerUrl` is set, and the scopes unless `scope` is. */
  config: SignInConfig
  /** The origins that the user has named for the client secret. A card cannot send it to any other. */
  secretOrigins: string[]
  /** `endSignal` is aborted when the sign-in has ended. */
  onPrompt(prompt: SignInPrompt, providerOrigins: string[], endSignal: AbortSignal): void
}

export interface AuthenticationParams {
  certificate?: CertificateParams
  signIn?: SignInParams
}

const readBase64File = (path: string): string => readFileWithLimit(path, MAX_CERTIFICATE_FILE_BYTES).toString('base64')

export async function addClientCertificate(
  host: Host,
  address: AgentAddress,
  params: CertificateParams,
): Promise<void> {
  const { loadClientCertificate } = await import('../../../host/relay/http/client-certificate')
  const { certificatePath, keyPath, passphrase } = params
  const certificate = {
    certificateFile: readBase64File(certificatePath),
    keyFile: keyPath === undefined ? undefined : readBase64File(keyPath),
    passphrase,
  }
  loadClientCertificate(certificate)
  host.credentials.setTemporary(address.id, extendGrant(host, address, { certificate }))
}

async function findSignInOption(
  host: Host,
  address: AgentAddress,
  { flow, issuerUrl }: SignInConfig,
  signal: AbortSignal,
): Promise<SignInOption> {
  if (issuerUrl) return { flow, issuerUrl, scope: DEFAULT_OPEN_ID_SCOPE }
  const transport = host.createTrace('check', address.id, { scratch: true })
  const { agent } = await A2AClient.discover(transport, address, { signal }).catch((error: unknown) => {
    if (signal.aborted) throw error
    const text = getProblemText(error)
    throw new Problem({ ...text, en: `${text.en} If the card itself needs the sign-in, add --issuer.` })
  })
  const options = listSignInOptions(agent.card)
  const option = options.find((candidate) => candidate.flow === flow)
  if (option) return option
  const fix = options[0] ? `Use --sign-in ${options[0].flow}, or name` : 'Name'
  throw createInputError(`The card has no security scheme for the ${flow} flow. ${fix} the provider with --issuer.`)
}

function assertSecretAllowed(providerOrigins: string[], secretOrigins: string[]): void {
  const unnamedOrigins = providerOrigins.filter((origin) => !secretOrigins.includes(origin))
  if (unnamedOrigins.length === 0) return
  const options = unnamedOrigins.map((origin) => `--secret-origin ${origin}`).join(' ')
  throw createInputError(
    `BATON_CLIENT_SECRET was not sent, because only the card names its provider: ${unnamedOrigins.join(', ')}. If that provider issued the secret, add ${options}. Otherwise name the provider with --issuer.`,
  )
}

export async function signInToAgent(
  host: Host,
  address: AgentAddress,
  { config: enteredConfig, secretOrigins, onPrompt }: SignInParams,
  log: TraceLog,
  signal = new AbortController().signal,
): Promise<void> {
  const option = await findSignInOption(host, address, enteredConfig, signal)
  const providerOrigins = [...new Set(listProviderUrls(option).map(({ origin }) => origin))]
  if (enteredConfig.clientSecret && !enteredConfig.issuerUrl) assertSecretAllowed(providerOrigins, secretOrigins)
  const config = { ...enteredConfig, ...option, scope: enteredConfig.scope ?? option.scope }
  const endController = new AbortController()
  const showPrompt = (prompt: SignInPrompt): void => onPrompt(prompt, providerOrigins, endController.signal)
  const request = { config, log, signal, onPrompt: showPrompt }
  await host.signIns.signIn(address, request, { isTemporary: true }).finally(() => endController.abort())
}
