import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createTempDirectory, runBaton } from '../support/cli'

describe('baton after-sales', () => {
  test('the saved samples read as the built-in data does, and are never overwritten', async () => {
    const directory = createTempDirectory()
    const { ordersFile, policyFile } = (await runBaton(['after-sales', 'samples', directory, '--json'])).json
    const builtIn = await runBaton(['after-sales', 'show', '--json'])
    const env = { BATON_ORDERS_FILE: ordersFile, BATON_POLICY_FILE: policyFile }
    const copied = await runBaton(['after-sales', 'show', '--json'], env)
    expect(builtIn.json.orders).toHaveLength(5)
    expect(copied.json).toEqual({ ...builtIn.json, ordersFile, policyFile })
    expect((await runBaton(['after-sales', 'samples', directory])).exit).toBe(2)
  })

  test('the selected orders reach Customer service, stay selected after a rejected file, and can be reset', async () => {
    const env = { BATON_DATA_DIR: createTempDirectory() }
    const directory = createTempDirectory()
    const [ordersFile, badFile] = [join(directory, 'orders.csv'), join(directory, 'bad.csv')]
    writeFileSync(ordersFile, '订单号,商品,签收天数\nDD-26-001,沙发,3\n')
    writeFileSync(badFile, '订单号,商品,签收日期\nDD-26-001,沙发,01/02/2026\n')
    expect((await runBaton(['after-sales', 'use', '--orders', ordersFile], env)).stdout).toMatch(
      /DD-26-001 +3 +- +沙发/,
    )

    const rejected = await runBaton(['after-sales', 'use', '--orders', badFile], env)
    expect([rejected.exit, rejected.stderr]).toEqual([2, expect.stringContaining('bad.csv, row 2: The date')])
    const { stdout } = await runBaton(['send', 'customer-service', 'dd-26-001 的沙发坏了'], env)
    expect(stdout).toContain('订单 DD-26-001：沙发，签收 3 天。')
    expect((await runBaton(['after-sales', 'reset', '--json'], env)).json.ordersFile).toBeNull()
  })
})
