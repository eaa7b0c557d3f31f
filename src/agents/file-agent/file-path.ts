import { statSync } from 'node:fs'
import { extname } from 'node:path'
import { createInvalidProblem } from '../../core/common/problem'
import { agentFileExtensions } from '../../core/host-api/program-agent'

/** `label` names the file in the error. */
export function assertAgentFile(path: string, label = path): void {
  if (!statSync(path, { throwIfNoEntry: false })?.isFile())
    throw createInvalidProblem(`There is no file “${label}”.`, `文件“${label}”不存在。`)
  if (!agentFileExtensions.includes(extname(path)))
    throw createInvalidProblem(
      `The name of an agent file must end in one of: ${agentFileExtensions.join(', ')}.`,
      `智能体文件的扩展名必须是以下之一：${agentFileExtensions.join('、')}。`,
    )
}
