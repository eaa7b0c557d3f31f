import { expect, test } from 'vitest'
import { BatchQueue } from './batch-queue'

test('a waiting reader receives the items of one event loop iteration together', async () => {
  const queue = new BatchQueue()
  const batch = queue.readBatch()
  queue.push(1)
  await Promise.resolve()
  queue.push(2)
  expect(await batch).toEqual([1, 2])
})

test('a closed queue delivers its remaining items, and then ends', async () => {
  const queue = new BatchQueue()
  queue.push(1)
  queue.close()
  expect(await Array.fromAsync(queue.readBatches())).toEqual([[1]])
})

test('close ends a read that is waiting', async () => {
  const queue = new BatchQueue()
  const batch = queue.readBatch()
  queue.close()
  expect(await batch).toEqual([])
})
