// Writes an agent project from resources/templates: the files of `common`, and those of one language.
import { readdirSync } from 'node:fs'
import { basename, join, posix } from 'node:path'
import type { AgentProject, ProjectLanguage } from '../../core/host-api/user-files'
import { readTextFile } from '../system/files'
import { resourcesDir } from '../system/installation'
import { writeNewFiles } from '../system/new-files'

/** The project's name in the templates, which is also the default. */
const TEMPLATE_NAME = 'my-agent'
const TEMPLATE_URL = 'http://127.0.0.1:9999'
const MAX_NAME_LENGTH = 60

const [systemPython, projectPython] =
  process.platform === 'win32' ? ['py -3.15', String.raw`.venv\Scripts\python`] : ['python3.15', '.venv/bin/python']

/** The values of the `{{placeholders}}` in the READMEs. */
interface TemplateValues {
  tools: string
  commands: string[]
  sourceFile: string
  protocolVersion: string
}

const valuesByLanguage: Record<ProjectLanguage, TemplateValues> = {
  typescript: {
    tools: 'Node.js 26',
    commands: ['npm install', 'npm start'],
    sourceFile: 'agent.ts',
    protocolVersion: '1.0',
  },
  python: {
    tools: 'Python 3.15',
    commands: [`${systemPython} -m venv .venv`, `${projectPython} -m pip install -e .`, `${projectPython} agent.py`],
    sourceFile: 'agent.py',
    protocolVersion: '1.0',
  },
  java: {
    tools: 'Java 25 + Maven 3.10',
    commands: ['mvn package', 'java -jar target/quarkus-app/quarkus-run.jar'],
    sourceFile: 'src/main/java/agent/GreetingAgent.java',
    protocolVersion: '0.3',
  },
}

/** Returns a name that npm, pip and Maven all accept, and that needs no escaping in source code. */
function getProjectName(directory: string): string {
  const letters = basename(directory).normalize('NFKD').replaceAll(/\p{M}/gu, '').toLowerCase()
  return (
    letters
      .slice(0, MAX_NAME_LENGTH)
      .match(/[a-z\d]+/g)
      ?.join('-') ?? TEMPLATE_NAME
  )
}

/** Returns each file's relative path and text. A name's leading `_` stands for a dot, since npm omits `.gitignore`. */
function readTemplate(directory: string, parentPath = ''): [string, string][] {
  return readdirSync(directory, { withFileTypes: true }).flatMap((entry): [string, string][] => {
    const sourcePath = join(directory, entry.name)
    const path = posix.join(parentPath, entry.name.replace(/^_/, '.'))
    return entry.isDirectory() ? readTemplate(sourcePath, path) : [[path, readTextFile(sourcePath)]]
  })
}

/** `directory` is an absolute path. */
export function createAgentProject(directory: string, language: ProjectLanguage): AgentProject {
  const { commands, ...textValues } = valuesByLanguage[language]
  const values: Record<string, string> = { ...textValues, commands: commands.join('\n') }
  const projectName = getProjectName(directory)
  const renderText = (text: string): string =>
    text
      .replaceAll(TEMPLATE_NAME, projectName)
      .replaceAll(/\{\{(\w+)\}\}/g, (placeholder, name: string) => values[name] ?? placeholder)

  const templateFiles = ['common', language].flatMap((name) => readTemplate(join(resourcesDir, 'templates', name)))
  const contentByPath = new Map(templateFiles.map(([path, text]) => [path, renderText(text)]))
  writeNewFiles(directory, contentByPath)
  return { directory, files: [...contentByPath.keys()].sort(), commands, url: TEMPLATE_URL }
}
