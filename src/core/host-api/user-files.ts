// The window's calls that write starting points into a directory of the user's. None replaces an existing file.

export const projectLanguages = ['typescript', 'python', 'java'] as const
export type ProjectLanguage = (typeof projectLanguages)[number]

export interface AgentProject {
  /** An absolute path. */
  directory: string
  /** Relative to `directory`, with forward slashes. */
  files: string[]
  /** The shell commands that install and start the agent, when run in `directory`. */
  commands: string[]
  url: string
}

export interface UserFileCalls {
  'projects.create'(project: { directory: string; language: ProjectLanguage }): AgentProject
  /** Returns the paths of the written copies of After-sales' sample orders and policy. */
  'afterSales.saveSamples'(request: { directory: string }): { ordersFile: string; policyFile: string }
}
