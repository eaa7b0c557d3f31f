import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { mergeFlows } from './merge-flows'

const createNode = (id) => ({ id, type: 'agent', agent: 'hello', position: { x: 0, y: 0 } })
const base = {
  version: 1,
  name: 'Base',
  zh: { labels: { a: '甲', b: '乙' } },
  nodes: ['a', 'b', 'c', 'd'].map(createNode),
  edges: [
    { from: 'a', to: 'c' },
    { from: 'b', to: 'c' },
  ],
}

const addNode = (id) => (flow) => ({ ...flow, nodes: [...flow.nodes, createNode(id)] })
const addEdge = (from, to) => (flow) => ({ ...flow, edges: [...flow.edges, { from, to }] })
const setFields = (fields) => (flow) => ({ ...flow, ...fields })
const updateNode = (id, fields) => (flow) => ({
  ...flow,
  nodes: flow.nodes.map((node) => (node.id === id ? { ...node, ...fields } : node)),
})
const removeNode = (id) => (flow) => ({
  ...flow,
  nodes: flow.nodes.filter((node) => node.id !== id),
  edges: flow.edges.filter(({ from, to }) => from !== id && to !== id),
})
const removeTranslatedLabel = (id) => (flow) => {
  const { [id]: _, ...labels } = flow.zh.labels
  return { ...flow, zh: { labels } }
}
const applyEdits = (edits) => edits.reduce((flow, edit) => edit(flow), base)
const sortElements = (flow) => ({
  ...flow,
  nodes: flow.nodes.toSorted((a, b) => a.id.localeCompare(b.id)),
  edges: flow.edges.toSorted((a, b) => (a.from + a.to).localeCompare(b.from + b.to)),
})

test('edits of different things are all kept, however they are divided between two windows', async () => {
  const independentEdits = [
    addNode('x'),
    addNode('__proto__'),
    addEdge('a', 'b'),
    removeNode('d'),
    setFields({ name: '新名字' }),
    setFields({ description: 'New' }),
    updateNode('a', { label: 'A' }),
    updateNode('a', { position: { x: 5, y: 5 } }),
    updateNode('b', { agent: 'writer' }),
    removeTranslatedLabel('a'),
    removeTranslatedLabel('b'),
  ]
  const property = fc.property(fc.subarray(independentEdits), fc.subarray(independentEdits), (local, remote) => {
    const { flow, hasConflict } = mergeFlows(base, applyEdits(local), applyEdits(remote))
    const expected = applyEdits([...new Set([...local, ...remote])])
    expect([sortElements(flow), hasConflict]).toEqual([sortElements(expected), false])
  })
  await fc.assert(property, { numRuns: 300 })
})

test.each([
  ['one label', updateNode('a', { label: 'local' }), updateNode('a', { label: 'remote' })],
  ['one position', updateNode('a', { position: { x: 1, y: 0 } }), updateNode('a', { position: { x: 0, y: 1 } })],
  ['an edit and a removal', updateNode('d', { label: 'local' }), removeNode('d')],
  ['a removal and an edit', removeNode('d'), updateNode('d', { label: 'remote' })],
  ['a new edge and the removal of its node', addEdge('c', 'd'), removeNode('d')],
  ['a removal and a new edge to that node', removeNode('d'), addEdge('c', 'd')],
])(
  'a conflict over %s is reported, and the result has the local edit and the other remote edits',
  (_, local, remote) => {
    const rename = setFields({ name: 'Renamed' })
    expect(mergeFlows(base, local(base), applyEdits([remote, rename]))).toEqual({
      flow: applyEdits([local, rename]),
      hasConflict: true,
    })
  },
)

test('a reconnected edge keeps its index, which is its order in a join', () => {
  const reconnect = (flow) => ({ ...flow, edges: flow.edges.with(0, { from: 'd', to: 'c' }) })
  const edits = [reconnect(base), updateNode('a', { label: 'A' })(base)]
  for (const [local, remote] of [edits, edits.toReversed()])
    expect(mergeFlows(base, local, remote).flow.edges).toEqual(reconnect(base).edges)
})

test('a draft with duplicate ids loses no node', () => {
  const draft = addNode('a')(base)
  const local = setFields({ name: 'Local' })(draft)
  expect(mergeFlows(draft, local, addNode('x')(draft))).toEqual({ flow: local, hasConflict: true })
})
