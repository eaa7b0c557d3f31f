import { expect, test } from 'vitest'
import { getDisplacedPositions, isStacked } from './question-layout'

const createNode = (id, x, y) => ({ id, type: 'agent', agent: 'hello', position: { x, y } })
const nodes = [
  createNode('third', 100, 400),
  createNode('first', 0, 0),
  createNode('second', 0, 200),
  createNode('distant', 0, 900),
  createNode('beside', 400, 200),
]
const sizes = new Map(nodes.map(({ id }) => [id, { width: 216, height: id === 'first' ? 300 : 100 }]))

test('a waiting node displaces the nodes that it would cover, and those displace the next', () => {
  expect(Object.fromEntries(getDisplacedPositions(nodes, ['first'], sizes))).toEqual({
    second: { x: 0, y: 316 },
    third: { x: 100, y: 432 },
  })
})

test.each([[[]], [['beside']], [['distant']]])('no node is displaced while %j wait', (waitingNodeIds) => {
  expect(getDisplacedPositions(nodes, waitingNodeIds, sizes).size).toBe(0)
})

test('a node is stacked only if another node overlaps its column', () => {
  expect(nodes.filter((node) => !isStacked(node, nodes)).map(({ id }) => id)).toEqual(['beside'])
})
