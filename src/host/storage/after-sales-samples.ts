// Writes After-sales' sample orders and policy as a starting point for the user's own.
import { join } from 'node:path'
import { getSamplePaths, readOrders, type DataPaths } from '../../agents/after-sales/data/data-files'
import { formatCsv } from '../../core/common/table/write-csv'
import { readTextFile } from '../system/files'
import { resourcesDir } from '../system/installation'
import { writeNewFiles } from '../system/new-files'

const ORDERS_FILE_NAME = 'orders.csv'
const POLICY_FILE_NAME = 'policy.json'
const SAMPLE_COLUMNS = ['order id', 'product en', 'product zh', 'delivered days ago', 'warranty', 'buyer note']

/** The orders are written as CSV, for editing in a spreadsheet. `directory` is an absolute path. */
export async function saveSampleFiles(directory: string): Promise<DataPaths> {
  const samplePaths = getSamplePaths(resourcesDir)
  const orders = await readOrders(samplePaths.ordersFile)
  const rows = Array.from(orders.values(), ({ id, product, deliveredDaysAgo, warranty, buyerNote }) => [
    id,
    product.en,
    product.zh,
    deliveredDaysAgo ?? '',
    warranty ?? '',
    buyerNote ?? '',
  ])
  const contentByPath = new Map([
    [ORDERS_FILE_NAME, await formatCsv(SAMPLE_COLUMNS, rows)],
    [POLICY_FILE_NAME, readTextFile(samplePaths.policyFile)],
  ])
  writeNewFiles(directory, contentByPath)
  return { ordersFile: join(directory, ORDERS_FILE_NAME), policyFile: join(directory, POLICY_FILE_NAME) }
}
