// The agent of hosted.ts as an agent file. Node loads it, so its import has a file extension.
import { generateTokens } from '../tokens.ts'

export default {
  card: { name: 'Counter' },
  rpcPath: '/',
  async *answer({ text }: { text: string }): AsyncGenerator<object> {
    for (const token of generateTokens(text))
      yield { kind: 'artifact', id: 'draft', parts: [{ kind: 'text', text: token }] }
  },
}
