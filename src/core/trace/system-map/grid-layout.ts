// Assigns each party a cell of a grid, in order of appearance, so that a new party moves no agent.
import type { MapEdge, MapNode } from './system-graph'

export interface GridCell {
  column: number
  row: number
}

const ROW_COUNT = 6

const isService = ({ kind }: MapNode): boolean => kind !== 'a2a' && kind !== 'caller'

/** Marks and returns the free cell that is nearest to `preferred`. If its column is full, `columnStep` gives the next. */
function allocateCell(usedCells: Set<string>, preferred: GridCell, columnStep: 1 | -1): GridCell {
  const rows = Array.from({ length: ROW_COUNT }, (_, row) => row).toSorted(
    (left, right) => Math.abs(left - preferred.row) - Math.abs(right - preferred.row) || right - left,
  )
  for (let { column } = preferred; ; column += columnStep) {
    const row = rows.find((candidate) => !usedCells.has(`${column} ${candidate}`))
    if (row === undefined) continue
    usedCells.add(`${column} ${row}`)
    return { column, row }
  }
}

/**
 * An agent is right of its first caller. Models, tools and other servers follow the last column of agents, so they move
 * to the right together when the agents get another column.
 */
export function layoutGrid(nodes: readonly MapNode[], edges: readonly MapEdge[]): Map<string, GridCell> {
  const serviceIds = new Set(nodes.filter(isService).map(({ id }) => id))
  const agentCells = new Map<string, GridCell>()
  const serviceCells = new Map<string, GridCell>()
  const usedAgentCells = new Set<string>()
  const usedServiceCells = new Set<string>()
  const findCell = (id: string): GridCell | undefined => agentCells.get(id) ?? serviceCells.get(id)

  function addParty(id: string, neighborId: string, columnStep: 1 | -1): void {
    if (findCell(id)) return
    const row = findCell(neighborId)?.row ?? 0
    if (serviceIds.has(id)) serviceCells.set(id, allocateCell(usedServiceCells, { column: 0, row }, 1))
    else {
      const neighbor = agentCells.get(neighborId)
      const column = neighbor ? neighbor.column + columnStep : 0
      agentCells.set(id, allocateCell(usedAgentCells, { column, row }, columnStep))
    }
  }
  for (const { from, to } of edges) {
    addParty(from, to, -1)
    addParty(to, from, 1)
  }

  const firstServiceColumn = agentCells.values().reduce((last, { column }) => Math.max(last, column), 0) + 1
  const cells = new Map(agentCells)
  for (const [id, { column, row }] of serviceCells) cells.set(id, { column: firstServiceColumn + column, row })
  return cells
}
