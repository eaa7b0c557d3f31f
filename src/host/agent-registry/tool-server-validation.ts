import { splitCommandLine } from '../../core/common/command-line'
import { createInvalidProblem } from '../../core/common/problem'
import type { ToolServer } from '../../core/host-api/custom-agent'
import { separateUrlSecrets } from '../../core/host-api/server-url'
import { requireHttpUrl } from '../relay/http/url'

/** Checks the syntax only, so it runs and contacts nothing. */
export function assertValidToolServer({ transport, target }: ToolServer): void {
  if (transport === 'stdio') return void splitCommandLine(target)
  const { host } = requireHttpUrl(target)
  if (separateUrlSecrets(target).entries.length > 0)
    throw createInvalidProblem(
      `The URL of the MCP server ${host} contains a key or a password. Remove it, and list its name in "secretNames".`,
      `MCP 服务器 ${host} 的 URL 中含有密钥或密码。请删除它，并把名称写入 "secretNames"。`,
    )
}
