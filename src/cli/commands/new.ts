import { resolve } from 'node:path'
import { Option, type Command } from 'commander'
import { projectLanguages, type AgentProject, type ProjectLanguage } from '../../core/host-api/user-files'
import { runCommand, type OutputOptions } from '../terminal/run-command'

export function registerCommand(program: Command): void {
  program
    .command('new')
    .description('write a small agent project on the official A2A SDK, with a test file')
    .argument('<directory>', 'the project’s directory; no existing file is replaced')
    .addOption(
      new Option('--language <language>', 'the project’s language').choices(projectLanguages).makeOptionMandatory(),
    )
    .option('--json', 'print one JSON value')
    .action(runNewCommand)
}

function formatProject({ directory, files, commands, url }: AgentProject): string {
  const indentLines = (lines: string[]): string[] => lines.map((line) => `  ${line}`)
  return [
    `Wrote these files to ${directory}:`,
    ...indentLines(files),
    '',
    'In that directory, start the agent:',
    ...indentLines(commands),
    '',
    'Then test it, in a second terminal:',
    ...indentLines(['baton test agent.test.yaml', `baton check ${url}`]),
  ].join('\n')
}

async function runNewCommand(directory: string, options: OutputOptions & { language: ProjectLanguage }): Promise<void> {
  const { createAgentProject } = await import('../../host/storage/agent-project')
  await runCommand(options, async () => {
    const project = createAgentProject(resolve(directory), options.language)
    return { json: project, text: formatProject(project), outcome: 'completed' }
  })
}
