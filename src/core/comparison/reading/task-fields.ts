// The fields of a task at the end of one turn.
import { getPartsText, isWaiting, type Part } from '../../protocol/model'
import type { Exchange } from '../../trace/exchange'
import { getProgressSnapshot } from '../../trace/progress-log'
import { findLastThroughSeq, sliceThroughSeq } from '../../trace/seq'
import type { ArtifactRevision, TaskHistory, TaskSnapshot } from '../../trace/task-history'
import { getTaskSnapshot } from '../../trace/task-snapshot'
import type { Trace } from '../../trace/trace'
import type { Field } from '../model/turn'
import { createFields, dedupeFields, readNonTextFields } from './part-fields'

/** Some agents stream each chunk as an artifact, and name it with its number. */
const CHUNK_NUMBER = /^\d+$/

interface TaskTurn {
  task: TaskHistory
  exchanges: Exchange[]
  firstSeq: number
  lastSeq: number
}

function listRevisions({ task, lastSeq }: TaskTurn): ArtifactRevision[] {
  const revisionLists = findLastThroughSeq(task.artifactSets, lastSeq)?.artifacts.values() ?? []
  return [...revisionLists].flatMap((revisions) => findLastThroughSeq(revisions, lastSeq) ?? [])
}

function readTextFields(turn: TaskTurn, snapshot: TaskSnapshot, statusSeq: number): Field[] {
  const { task, lastSeq } = turn
  const { state, text, artifacts, statusMessage, reasoning } = snapshot
  const artifactSeq = listRevisions(turn).find(({ parts }) => parts.some(({ textLog }) => textLog))?.seq
  const artifactText = isWaiting(state) ? getPartsText(artifacts.flatMap(({ parts }) => parts)) : ''
  const isRunning = state === 'working' || state === 'submitted'
  const statusText = isRunning ? '' : getPartsText(statusMessage?.parts ?? [])
  const progressText = getProgressSnapshot(task.progress, lastSeq).text
  const progressSeq = findLastThroughSeq(task.progress.revisions, lastSeq)?.textLog.seqs[0] ?? statusSeq
  const createSecondaryFields = (path: string, otherText: string | undefined, seq: number): Field[] =>
    otherText === text ? [] : createFields('text', path, otherText, seq)
  return [
    ...createFields('text', 'text', text, text === statusText ? statusSeq : (artifactSeq ?? progressSeq)),
    ...createSecondaryFields('artifacts.text', artifactText, artifactSeq ?? statusSeq),
    ...createSecondaryFields('status.text', statusText, statusSeq),
    ...createSecondaryFields('reasoning', reasoning, task.reasoning.seqs[0] ?? artifactSeq ?? statusSeq),
    ...createSecondaryFields('progress', progressText, progressSeq).map(markStreamOnly),
  ]
}

const markStreamOnly = (field: Field): Field => ({ ...field, isStreamOnly: true })

function readArtifactFields(turn: TaskTurn, { artifacts, statusMessage }: TaskSnapshot, statusSeq: number): Field[] {
  const revisions = listRevisions(turn)
  const seqByPart = new Map(revisions.flatMap(({ parts }) => parts.map(({ part, seq }) => [part, seq])))
  const parts = [...(statusMessage?.parts ?? []), ...artifacts.flatMap((artifact) => artifact.parts)]
  const attributeFields = revisions.flatMap(({ seq, attributes: { name, description, metadata } }) => {
    const attributes = { name: CHUNK_NUMBER.test(name ?? '') ? undefined : name, description, metadata }
    return createFields('data', 'artifact', attributes, seq)
  })
  const getSeq = (part: Part): number => seqByPart.get(part) ?? statusSeq
  return [...readNonTextFields(parts, getSeq), ...dedupeFields(attributeFields)]
}

function readTaskMetadata(trace: Trace, { exchanges }: TaskTurn): Field[] {
  const seq = exchanges
    .flatMap(({ chunks }) => chunks)
    .findLast((chunkSeq) => trace.getSummaryAt(chunkSeq)?.kind === 'task')
  const event = trace.getEventAt(seq ?? -1)
  return event?.kind === 'task' ? createFields('data', 'task.metadata', event.task.metadata, seq ?? 0) : []
}

/** The earlier states, and the data and files of the `working` messages. A poll may miss any of them. */
function readIntermediateFields({ task, firstSeq, lastSeq }: TaskTurn, { statusMessage }: TaskSnapshot): Field[] {
  const selectTurnEntries = (entries: TaskHistory['path']): TaskHistory['path'] =>
    sliceThroughSeq(entries, lastSeq).filter(({ seq }) => seq > firstSeq)
  const earlierStatuses = selectTurnEntries(task.path).slice(0, -1)
  const statePath = earlierStatuses.map(({ state }) => state).join(' → ')
  const partFields = selectTurnEntries(task.statuses).flatMap(({ seq, message, streamedReply }) => {
    const isAnswer = message === statusMessage || streamedReply !== undefined
    const parts = isAnswer ? [] : (message?.parts.filter(({ kind }) => kind !== 'text') ?? [])
    return readNonTextFields(parts, () => seq).map((field) => ({ ...field, path: `progress.${field.path}` }))
  })
  const stateFields = createFields('state', 'earlierStates', statePath, earlierStatuses[0]?.seq ?? firstSeq)
  return [...stateFields, ...partFields].map(markStreamOnly)
}

export function readTaskFields(trace: Trace, turn: TaskTurn): { snapshot: TaskSnapshot; fields: Field[] } {
  const snapshot = getTaskSnapshot(turn.task, turn.lastSeq)
  const statusSeq = findLastThroughSeq(turn.task.statuses, turn.lastSeq)?.seq ?? turn.firstSeq
  const fields = [
    ...createFields('state', 'state', snapshot.state, statusSeq),
    ...readTextFields(turn, snapshot, statusSeq),
    ...readArtifactFields(turn, snapshot, statusSeq),
    ...createFields('data', 'status.metadata', snapshot.statusMessage?.metadata, statusSeq),
    ...readTaskMetadata(trace, turn),
    ...readIntermediateFields(turn, snapshot),
  ]
  return { snapshot, fields }
}
