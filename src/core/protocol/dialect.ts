import type { Binding, Version } from './model'

export interface Dialect {
  version: Version
  binding: Binding
}

const VERSION_PATTERN = /^v?(\d+)(?:\.(\d+))?/i

/** Ignores the patch number, as 1.0 §3.6 requires: real cards declare versions such as `0.2.9` and `1.0.0`. */
export function parseVersion(declaredVersion: string | undefined): Version | undefined {
  const [, major, minor] = VERSION_PATTERN.exec(declaredVersion?.trim() ?? '') ?? []
  if (major === undefined) return undefined
  if (Number(major) >= 1) return '1.0'
  if (minor === '1') return '0.1'
  return Number(minor) >= 3 ? '0.3' : '0.2.5'
}

/** Whether `declaredVersion` is later than 1.0. `parseVersion` returns 1.0 for it, as the closest supported version. */
export function isNewerVersion(declaredVersion: string): boolean {
  const [, major, minor] = VERSION_PATTERN.exec(declaredVersion.trim()) ?? []
  return Number(major) > 1 || (Number(major) === 1 && Number(minor) > 0)
}

const bindingByName = new Map<string, Binding>([
  ['JSONRPC', 'JSONRPC'],
  ['HTTPJSON', 'HTTP+JSON'],
  ['REST', 'HTTP+JSON'],
  ['GRPC', 'GRPC'],
])

/** Ignores letter case and punctuation in `name`. Returns undefined for a binding that Baton does not support. */
export function findBinding(name: string): Binding | undefined {
  const upperCaseName = name.normalize('NFKC').toUpperCase()
  return bindingByName.get(upperCaseName.replaceAll(/[^A-Z]/g, ''))
}

/** The URL of a request, and the settings that apply to every request to that URL. */
export interface EndpointOptions {
  endpoint: string
  tenant?: string
  extensions?: string[]
  /** Whether to also send the message text as `topic`, which the tutorial dialect requires. */
  tutorial?: boolean
}

export interface RequestTarget extends Dialect, EndpointOptions {}
