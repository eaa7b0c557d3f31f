// Checks and serves an agent file or a command that was added in the window.
import { statSync } from 'node:fs'
import { parse } from 'node:path'
import { createCommandAgent } from '../../agents/command-agent/command-agent'
import { createFileAgent, type FileAgentOptions } from '../../agents/file-agent/file-agent'
import { assertAgentFile } from '../../agents/file-agent/file-path'
import type { AgentDefinition } from '../../agents/shared/agent-definition'
import { splitCommandLine } from '../../core/common/command-line'
import { createInvalidProblem } from '../../core/common/problem'
import type { ProgramAgent } from '../../core/host-api/program-agent'
import { resourcesDir } from '../system/installation'
import { resolveUserPath } from '../../agents/shared/system/user-path'

export const getProgramName = (program: ProgramAgent): string =>
  program.kind === 'file' ? parse(program.path).name : program.name

/** Returns `program` with an absolute path. Throws while the user still has the form open, if it cannot run. */
export function resolveProgram(program: ProgramAgent): ProgramAgent {
  if (program.kind === 'file') {
    const path = resolveUserPath(program.path)
    assertAgentFile(path)
    return { ...program, path }
  }
  splitCommandLine(program.command)
  const directory = resolveUserPath(program.directory)
  if (!statSync(directory, { throwIfNoEntry: false })?.isDirectory())
    throw createInvalidProblem(`There is no directory “${directory}”.`, `目录“${directory}”不存在。`)
  return { ...program, directory }
}

export function createProgramAgent(
  id: string,
  { program, port }: { program: ProgramAgent; port: number },
  onEvent: FileAgentOptions['onEvent'],
): AgentDefinition {
  if (program.kind === 'command') return { ...createCommandAgent(id, program), port }
  return createFileAgent(id, { path: program.path, resourcesDir, watch: true, port, onEvent })
}
