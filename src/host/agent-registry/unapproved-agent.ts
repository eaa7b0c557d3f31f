// The definition that replaces an agent until its permissions are approved. It has none of the agent's code.
import type { AgentDefinition } from '../../agents/shared/agent-definition'
import { toLocalizedText } from '../../core/common/localized-text'
import { Problem } from '../../core/common/problem'
import type { SavedHostedAgent } from './saved-agent'

export function createUnapprovedAgent(id: string, saved: SavedHostedAgent): AgentDefinition {
  const name = saved.kind === 'custom' ? saved.custom.name : id
  const problem = new Problem({
    en: `The agent “${name}” would run commands, read files or call servers that you have not approved. Review them in the window, or with “baton approve ${id}”.`,
    zh: `智能体“${name}”要运行的命令、读取的文件或调用的服务器尚未经你批准。请在窗口中查看，或运行“baton approve ${id}”。`,
  })
  return {
    id,
    title: toLocalizedText(name),
    port: saved.port,
    card: { name, description: problem.text.en, streaming: false, skills: [] },
    start: () => Promise.reject(problem),
    answer() {
      throw problem
    },
  }
}
