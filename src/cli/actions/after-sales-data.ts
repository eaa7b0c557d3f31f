import { resolve } from 'node:path'
import { getDataPaths, readOrders, readPolicy } from '../../agents/after-sales/data/data-files'
import type { ExchangePolicy, Order } from '../../agents/after-sales/data/tool-schemas'
import type { Settings } from '../../core/host-api/settings'
import { createInputError } from './shared/input-error'
import type { HostProvider } from './shared/with-host'

export interface AfterSalesData {
  /** Null for the built-in sample. */
  ordersFile: string | null
  policyFile: string | null
  orders: Order[]
  policy: ExchangePolicy
}

/** Reads the orders and the policy as the agent does. Throws if either file is invalid. */
export async function readAfterSalesData(getHost: HostProvider): Promise<AfterSalesData> {
  const { agentContext } = (await getHost()).serverDependencies
  const { ordersFile, policyFile } = agentContext.getAfterSalesFiles()
  const paths = getDataPaths(agentContext)
  const orders = [...(await readOrders(paths.ordersFile)).values()]
  const policy = await readPolicy(paths.policyFile)
  return { ordersFile: ordersFile || null, policyFile: policyFile || null, orders, policy }
}

/** Stores the paths in the settings. An empty path selects the sample, and an undefined one changes nothing. */
export async function selectAfterSalesFiles(
  getHost: HostProvider,
  { orders, policy }: { orders?: string; policy?: string },
): Promise<void> {
  const host = await getHost()
  const settings: Partial<Settings> = {}
  if (orders !== undefined) settings.afterSalesOrdersFile = orders && resolve(orders)
  if (policy !== undefined) settings.afterSalesPolicyFile = policy && resolve(policy)
  const overridingVariable = Object.entries(host.state.current.fromEnvironment).find(([name]) => name in settings)?.[1]
  if (overridingVariable) throw createInputError(`${overridingVariable} overrides this setting. Unset it first.`)
  await host.settings.save({ settings })
}
