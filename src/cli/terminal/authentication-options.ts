// The options for signing in and for a client certificate.
import { InvalidArgumentError, Option, type Command } from 'commander'
import type { SignInFlow } from '../../core/host-api/sign-in'
import type { AuthenticationParams, SignInParams } from '../actions/shared/authenticate'
import { createInputError } from '../actions/shared/input-error'
import { printSignInPrompt } from './sign-in-prompt'

export interface AuthenticationOptions {
  signIn?: SignInFlow
  clientId?: string
  scope?: string
  issuer?: string
  redirectUri?: string
  secretOrigin?: string[]
  cert?: string
  certKey?: string
}

function collectOrigins(value: string, previous: string[] = []): string[] {
  const url = URL.parse(value)
  if (url && /^https?:$/.test(url.protocol)) return [...previous, url.origin]
  throw new InvalidArgumentError('Give a URL such as https://login.example.com.')
}

export function addAuthenticationOptions(command: Command): void {
  const flows: SignInFlow[] = ['browser', 'device']
  const options = [
    new Option('--sign-in <flow>', 'sign in with OAuth2 or OpenID Connect, for this command').choices(flows),
    new Option('--client-id <id>', 'the OAuth2 client; BATON_CLIENT_SECRET gives its secret, if it has one'),
    new Option('--secret-origin <url>', 'let the card send the secret to this origin; may be repeated').argParser(
      collectOrigins,
    ),
    new Option('--scope <scopes>', 'request these space-separated scopes instead of the card’s'),
    new Option('--issuer <url>', 'sign in at this provider instead of the card’s'),
    new Option('--redirect-uri <url>', 'the client’s loopback redirect URI, if not http://127.0.0.1/callback'),
    new Option('--cert <file>', 'a client certificate, PEM or PKCS#12; BATON_CERT_PASSPHRASE gives its passphrase'),
    new Option('--cert-key <file>', 'the PEM private key, if it is not in the certificate’s file'),
  ]
  for (const option of options) command.addOption(option.helpGroup('Authentication:'))
}

function toSignInParams(options: AuthenticationOptions): SignInParams | undefined {
  const { signIn: flow, clientId, scope, issuer: issuerUrl, redirectUri, secretOrigin } = options
  if (!flow && [clientId, scope, issuerUrl, redirectUri, secretOrigin].every((value) => value === undefined))
    return undefined
  if (!flow)
    throw createInputError('--client-id, --secret-origin, --scope, --issuer and --redirect-uri need --sign-in.')
  if (!clientId?.trim())
    throw createInputError('--sign-in needs --client-id, the id under which Baton is registered at the provider.')
  const clientSecret = process.env.BATON_CLIENT_SECRET?.trim()
  return {
    config: { flow, clientId: clientId.trim(), clientSecret, scope, issuerUrl, redirectUri },
    secretOrigins: secretOrigin ?? [],
    onPrompt: (...args) => void printSignInPrompt(...args),
  }
}

/** The secrets come from the environment, because other users can read a process's arguments. */
export function toAuthenticationParams(options: AuthenticationOptions): AuthenticationParams {
  const { cert: certificatePath, certKey: keyPath } = options
  if (keyPath !== undefined && certificatePath === undefined) throw createInputError('--cert-key needs --cert.')
  const passphrase = process.env.BATON_CERT_PASSPHRASE
  return {
    signIn: toSignInParams(options),
    certificate: certificatePath === undefined ? undefined : { certificatePath, keyPath, passphrase },
  }
}
