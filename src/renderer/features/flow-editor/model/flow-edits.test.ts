import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { getEdgeKey, flowSchema } from '../../../../core/trace/format/flow-schema'
import { findDetourY } from '../../../widgets/canvas/edge-routing'
import { editFlow, loadFlow, redoEdit, undoEdit, useEditorStore } from '../../../state/flows/editor-store'
import {
  addNode,
  isBackEdge,
  connectNodes,
  extractSubflow,
  insertSubflow,
  moveNodes,
  createNode,
  reconnectEdge,
  removeElements,
} from './flow-edits'
import { layoutFlow, findFreePosition, assignMissingPositions, getNodeWidth } from '../../../state/flows/node-layout'

const createFlow = (ids, edges = []) => ({
  version: 1,
  name: 'Test',
  nodes: ids.map((id) => ({ id, type: 'agent', agent: 'writer' })),
  edges: edges.map(([from, to, rest]) => ({ from, to, ...rest })),
})
const chainFlow = assignMissingPositions(
  createFlow(
    ['a', 'b', 'c'],
    [
      ['a', 'b'],
      ['b', 'c'],
    ],
  ),
)

const isOverlapping = (a, b) =>
  a.position.x < b.position.x + getNodeWidth(b.type) &&
  b.position.x < a.position.x + getNodeWidth(a.type) &&
  Math.abs(a.position.y - b.position.y) < 170
const hasOverlap = ({ nodes }) => nodes.some((a, index) => nodes.slice(index + 1).some((b) => isOverlapping(a, b)))

test('an edge gets a bound only when it closes a loop', () => {
  expect(connectNodes(chainFlow, { from: 'c', to: 'a' }).edges.at(-1)).toEqual({ from: 'c', to: 'a', maxLoops: 3 })
  expect(connectNodes(chainFlow, { from: 'a', to: 'c' }).edges.at(-1)).toEqual({ from: 'a', to: 'c' })
  expect(connectNodes(chainFlow, { from: 'a', to: 'b' })).toBe(chainFlow)
})

test('a reconnected edge keeps its settings and its index, and loses a bound that it no longer needs', () => {
  const flow = createFlow(
    ['a', 'b', 'c'],
    [
      ['b', 'a', { maxLoops: 5, breakpoint: true }],
      ['a', 'b'],
    ],
  )
  const { edges } = reconnectEdge(flow, getEdgeKey(flow.edges[0]), { from: 'b', to: 'c' })
  expect(edges).toEqual([
    { from: 'b', to: 'c', breakpoint: true },
    { from: 'a', to: 'b' },
  ])
})

test('pasted nodes get new ids, and their templates refer to the new ids', () => {
  const carries = { kind: 'template', template: '{{steps.a}} {{ steps.a }} {{steps.c}}' }
  const flow = assignMissingPositions(
    createFlow(
      ['a', 'b', 'c'],
      [
        ['a', 'b', { carries }],
        ['b', 'c'],
      ],
    ),
  )
  const pasted = insertSubflow(flow, extractSubflow(flow, new Set(['a', 'b'])))
  const [a, b] = pasted.nodes.slice(3).map((node) => node.id)
  expect([a, b]).toEqual([expect.stringMatching(/^a-[0-9a-f]{8}$/), expect.stringMatching(/^b-[0-9a-f]{8}$/)])
  expect(pasted.edges.slice(2)).toEqual([
    { from: a, to: b, carries: { kind: 'template', template: `{{steps.${a}}} {{steps.${a}}} {{steps.c}}` } },
  ])
  expect(pasted.nodes[3].position).not.toEqual(pasted.nodes[0].position)
})

test('only nodes with no position are laid out, without overlapping the others', () => {
  const flow = createFlow(['a', 'constructor', '__proto__'], [['constructor', '__proto__']])
  flow.nodes[0].position = { x: 7, y: 9 }
  const { nodes } = assignMissingPositions(flow)
  expect(nodes[0].position).toEqual({ x: 7, y: 9 })
  expect(nodes[1].position.x).toBeLessThan(nodes[2].position.x)
  expect(hasOverlap({ nodes })).toBe(false)
})

test('branches are laid out from the top in the order that they were added', () => {
  const { nodes } = layoutFlow(
    createFlow(
      ['in', 'a', 'b', 'c', 'join'],
      ['a', 'b', 'c'].flatMap((id) => [
        ['in', id],
        [id, 'join'],
      ]),
    ),
  )
  const [, a, b, c] = nodes.map(({ position }) => position.y)
  expect([a, b < c, a < b]).toEqual([0, true, true])
})

test.each([
  [3, 1],
  [8, 2],
  [20, 3],
])('a chain of %i nodes is laid out in %i rows, in reading order', (nodeCount, rowCount) => {
  const ids = Array.from({ length: nodeCount }, (_, index) => `n${index}`)
  const flow = layoutFlow(
    createFlow(
      ids,
      ids.slice(1).map((id, index) => [ids[index], id]),
    ),
  )
  const positions = flow.nodes.map(({ position }) => position)
  expect(new Set(positions.map(({ y }) => y)).size).toBe(rowCount)
  expect(positions.toSorted((a, b) => a.y - b.y || a.x - b.x)).toEqual(positions)
  expect(hasOverlap(flow)).toBe(false)
})

test('the largest flow allowed is laid out with no overlap', () => {
  const ids = Array.from({ length: 1000 }, (_, index) => `n${index}`)
  const edges = ids.slice(1).flatMap((id, index) => [
    [ids[index], id],
    [ids[index >> 1], id],
  ])
  expect(hasOverlap(layoutFlow(createFlow(ids, edges)))).toBe(false)
})

test('an edge has a detour only when it is a back edge or intersects a node', () => {
  const createRect = (x, y, height = 100) => ({ x, y, width: 100, height })
  const [from, to] = [createRect(0, 0), createRect(400, 0)]
  expect(findDetourY(from, to, [from, to, createRect(200, 300)])).toBeUndefined()
  expect(findDetourY(from, to, [from, to, createRect(200, 0, 150)])).toBeGreaterThan(150)
  expect(findDetourY(to, from, [from, to])).toBeGreaterThan(100)
})

test('keystrokes in one field are undone together', () => {
  loadFlow('test', chainFlow)
  for (const name of ['N', 'Ne', 'New']) editFlow((flow) => ({ ...flow, name }), 'name')
  undoEdit()
  expect(useEditorStore.getState().flow).toBe(chainFlow)
})

const getAtWrappedIndex = (list, index) => list[index % list.length]
const editOperations = {
  add: (flow) => addNode(flow, createNode({ type: 'join' }, findFreePosition(flow.nodes, { x: 0, y: 0 }))),
  connect: (flow, a, b) => connectNodes(flow, { from: a, to: b }),
  reconnect: (flow, a, b) =>
    flow.edges[0] ? reconnectEdge(flow, getEdgeKey(flow.edges[0]), { from: a, to: b }) : flow,
  remove: (flow, a) => (flow.nodes.length > 1 ? removeElements(flow, new Set([a])) : flow),
  paste: (flow, a, b) => insertSubflow(flow, extractSubflow(flow, new Set([a, b]))),
  move: (flow, a) => moveNodes(flow, new Map([[a, { x: 1.5, y: -3 }]])),
  arrange: layoutFlow,
}

test('any sequence of edits leaves a valid flow with every loop bounded, and can be undone and redone', async () => {
  const steps = fc.array(fc.tuple(fc.constantFrom(...Object.keys(editOperations)), fc.nat(), fc.nat()), {
    maxLength: 25,
  })
  await fc.assert(
    fc.property(steps, (steps) => {
      loadFlow('test', chainFlow)
      for (const [name, a, b] of steps)
        editFlow((flow) =>
          editOperations[name](flow, getAtWrappedIndex(flow.nodes, a).id, getAtWrappedIndex(flow.nodes, b).id),
        )
      const { flow } = useEditorStore.getState()
      const ids = new Set(flow.nodes.map((node) => node.id))
      expect(flowSchema.safeParse(flow).success).toBe(true)
      expect(ids.size).toBe(flow.nodes.length)
      expect(new Set(flow.edges.map(getEdgeKey)).size).toBe(flow.edges.length)
      for (const edge of flow.edges) {
        expect(ids.has(edge.from) && ids.has(edge.to)).toBe(true)
        if (!edge.maxLoops) expect(isBackEdge(flow, edge)).toBe(false)
      }
      steps.forEach(undoEdit)
      expect(useEditorStore.getState().flow).toBe(chainFlow)
      steps.forEach(redoEdit)
      expect(useEditorStore.getState().flow).toBe(flow)
    }),
  )
})
