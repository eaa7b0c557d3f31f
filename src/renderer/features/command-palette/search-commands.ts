import type { Command } from '../../state/workspace/commands'

/** A number such as `3` or `0.3`, or a run of letters. Chinese has no spaces, so `第3课` is three tokens. */
const TOKEN_PATTERN = /\d+(?:\.\d+)*|\p{L}+/gu

const tokenize = (text: string): string[] => text.normalize('NFKC').toLowerCase().match(TOKEN_PATTERN) ?? []

/** Returns 3 for a whole token, 2 for a prefix, 1 for any other substring, and 0 for no match. */
function scoreToken(queryToken: string, tokens: string[]): number {
  if (tokens.includes(queryToken)) return 3
  if (tokens.some((token) => token.startsWith(queryToken))) return 2
  return tokens.some((token) => token.includes(queryToken)) ? 1 : 0
}

/** Returns 0 unless every query token matches. The id is searched so that English works in Chinese. */
function scoreCommand({ id, title, group = '' }: Command, queryTokens: string[]): number {
  const titleTokens = tokenize(title)
  const otherTokens = tokenize(`${group} ${id}`)
  const scores = queryTokens.map((token) => 4 * scoreToken(token, titleTokens) || scoreToken(token, otherTokens))
  return scores.includes(0) ? 0 : scores.reduce((sum, score) => sum + score, 0)
}

/** Returns the commands that match `query`, best first. Commands with equal scores keep their order. */
export function searchCommands(commands: Command[], query: string): Command[] {
  const queryTokens = tokenize(query)
  if (queryTokens.length === 0) return commands.filter(({ title }) => title.includes(query.trim()))
  return commands
    .map((command) => ({ command, score: scoreCommand(command, queryTokens) }))
    .filter(({ score }) => score > 0)
    .sort((a, b) => b.score - a.score)
    .map(({ command }) => command)
}
