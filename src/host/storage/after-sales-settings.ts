import type { Settings } from '../../core/host-api/settings'
import { resolveUserPath } from '../../agents/shared/system/user-path'

const readerNames = [
  ['afterSalesOrdersFile', 'readOrders'],
  ['afterSalesPolicyFile', 'readPolicy'],
] as const

/** Returns `changes` with absolute paths. Throws if it selects a file that After-sales could not use. */
export async function resolveAfterSalesFiles(changes: Partial<Settings>): Promise<Partial<Settings>> {
  const resolvedChanges = { ...changes }
  for (const [settingName, readerName] of readerNames) {
    const typedPath = changes[settingName]?.trim()
    if (!typedPath) continue
    const path = resolveUserPath(typedPath)
    const readers = await import('../../agents/after-sales/data/data-files')
    await readers[readerName](path)
    resolvedChanges[settingName] = path
  }
  return resolvedChanges
}
