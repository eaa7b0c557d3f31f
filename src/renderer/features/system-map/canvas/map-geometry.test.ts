import { expect, test } from 'vitest'
import { computeMapGeometry, NODE_SIZE } from './map-geometry'

test('the label of an edge between two rows is displayed below the names of the upper row', () => {
  const nodes = ['desk', 'extractor', 'auditor', 'model'].map((id) => ({ id, kind: id === 'model' ? 'model' : 'a2a' }))
  const edges = ['extractor', 'auditor'].flatMap((id) => [
    { from: 'desk', to: id },
    { from: id, to: 'model' },
  ])
  const geometries = computeMapGeometry(nodes, edges).edges
  expect(geometries.map(({ label, isLabelHidden }) => [label.y > NODE_SIZE.height, isLabelHidden])).toEqual([
    [false, false],
    [false, false],
    [true, false],
    [true, false],
  ])
})
