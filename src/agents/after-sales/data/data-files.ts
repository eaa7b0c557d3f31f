// Reads the orders and the policy at each use, so an edit needs no restart. A bad file is an error, with no fallback.
import { basename, join } from 'node:path'
import type { Table } from '../../../core/common/table/table'
import { decodeTextFile } from '../../../core/common/text-file'
import type { AgentContext } from '../../shared/agent-definition'
import { loadTable, readDataFile } from '../../shared/system/data-file'
import type { ExchangePolicy, Order } from './tool-schemas'
import { getLocalDayNumber } from './dates'
import { parseOrders } from './orders-table'
import { parsePolicy } from './policy'

export interface DataPaths {
  ordersFile: string
  policyFile: string
}

/** The orders by `getOrderKey`. */
export type OrderMap = ReadonlyMap<string, Order>

export const getSamplePaths = (resourcesDir: string): DataPaths => ({
  ordersFile: join(resourcesDir, 'after-sales', 'orders.json'),
  policyFile: join(resourcesDir, 'after-sales', 'policy.json'),
})

export function getDataPaths(services: Pick<AgentContext, 'resourcesDir' | 'getAfterSalesFiles'>): DataPaths {
  const { ordersFile, policyFile } = services.getAfterSalesFiles()
  const samplePaths = getSamplePaths(services.resourcesDir)
  return { ordersFile: ordersFile || samplePaths.ordersFile, policyFile: policyFile || samplePaths.policyFile }
}

/** One message reads the orders several times. */
const ordersCache = new WeakMap<Table, { todayNumber: number; orders: OrderMap }>()

export async function readOrders(path: string): Promise<OrderMap> {
  const table = await loadTable(path)
  const todayNumber = getLocalDayNumber(new Date())
  const cached = ordersCache.get(table)
  if (cached?.todayNumber === todayNumber) return cached.orders
  const orders = parseOrders(table, todayNumber)
  ordersCache.set(table, { todayNumber, orders })
  return orders
}

export async function readPolicy(path: string): Promise<ExchangePolicy> {
  const fileName = basename(path)
  return parsePolicy(decodeTextFile(await readDataFile(path), fileName), fileName)
}
