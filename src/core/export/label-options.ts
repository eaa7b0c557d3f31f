import type { Language, LocalizedText } from '../common/localized-text'
import type { Exchange } from '../trace/exchange'
import { getPartyName, type NamedAgent } from '../trace/party-names'
import type { Trace } from '../trace/trace'

export interface LabelOptions {
  language: Language
  /** A trace has only the ids of its parties. These are the agents whose names an export shows. */
  agents: NamedAgent[]
}

/** Marks an exchange whose caller or parent is not a recorded fact. */
export const inferredLabel: LocalizedText = { en: 'inferred', zh: '推断' }

/** Adds the names that `trace` itself gives to parties that are not among `options.agents`. */
export const withPartyNames = <Options extends LabelOptions>(options: Options, trace: Trace): Options => ({
  ...options,
  agents: [...options.agents, ...trace.partyNames],
})

export const formatPartyName = ({ agents, language }: LabelOptions, id: string): string =>
  getPartyName(agents, id)[language]

export function formatCallerName(options: LabelOptions, { caller, isCallerInferred }: Exchange): string {
  const name = formatPartyName(options, caller)
  return isCallerInferred ? `${name} (${inferredLabel[options.language]})` : name
}
