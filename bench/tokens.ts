// Generates Markdown tokens. A prompt holds a count and a seed, so the client and the server compute the same tokens.
const WORDS = 'the agent hands a task to its peer and streams each artifact back 智能体 任务 交接 **card** `id`'.split(
  ' ',
)
const BLOCK_SEPARATORS = ['.\n\n', '.\n\n', '.\n\n- ', '.\n- ', '.\n\n## Part\n\n']

export const createSeed = (): number => 1 + Math.floor(Math.random() * 1e9)

/** `delayMs` is the interval between tokens. */
export const createPrompt = (count: number, delayMs = 0): string => `${count} ${createSeed()} ${delayMs}`

/** Asks for one Message per token, instead of an artifact's chunks. */
export const createMessagesPrompt = (count: number): string => `${createPrompt(count)} messages`

export const isMessagesPrompt = (prompt: string): boolean => prompt.endsWith(' messages')

export const getLastWord = (prompt: string): string => `end${prompt.split(' ')[1]}`

/** The Park-Miller generator. Returns a function that gives an integer from 0 to `limit - 1`. */
function createRandomIntGenerator(seed: number): (limit: number) => number {
  let state = seed
  return (limit) => {
    state = (state * 48_271) % 2_147_483_647
    return state % limit
  }
}

export function generateTokens(prompt: string): string[] {
  const [count = 1, seed = 1] = prompt.split(' ').map(Number)
  const getRandomInt = createRandomIntGenerator(seed)
  function generateToken(): string {
    const separator = getRandomInt(40) === 0 ? BLOCK_SEPARATORS[getRandomInt(BLOCK_SEPARATORS.length)]! : ' '
    return separator + WORDS[getRandomInt(WORDS.length)]
  }
  return [
    ...Array.from({ length: count - 1 }, (_, index) => (index ? generateToken() : 'Draft')),
    ` ${getLastWord(prompt)}`,
  ]
}
