import type { CallHandlers } from '../../core/host-api/socket'
import type { UserFileCalls } from '../../core/host-api/user-files'
import { resolveUserPath } from '../../agents/shared/system/user-path'

export const userFileHandlers: CallHandlers<keyof UserFileCalls> = {
  async 'projects.create'({ directory, language }) {
    const { createAgentProject } = await import('../storage/agent-project')
    return createAgentProject(resolveUserPath(directory), language)
  },
  async 'afterSales.saveSamples'({ directory }) {
    const { saveSampleFiles } = await import('../storage/after-sales-samples')
    return saveSampleFiles(resolveUserPath(directory))
  },
}
