// One replay of a turn. Its progress is a function of the time, so it needs no timer unless a response is waiting.
import { setTimeout } from 'node:timers/promises'
import { isFinished, type Task, type TaskState } from '../../../core/protocol/model'
import type { MockSpeed } from '../../../core/trace/mock-speed'
import type { Turn, TurnEvent } from '../recording/turns'
import { getRecordedIds, readRecordedTask } from './recorded-task'
import { createSlot, getSlotValue, type SlotValues } from './template'

const MAX_TIMEOUT_MS = 2 ** 31 - 1

export class Playback {
  readonly #speed: MockSpeed
  readonly #startTime = performance.now()
  #cancellation: { elapsedMs: number; timestamp: string } | undefined
  #changeController: AbortController | undefined

  readonly turn: Turn
  readonly values: SlotValues
  readonly taskId: string
  readonly contextId: string
  /** The playback of the task's next turn. */
  next: Playback | undefined

  constructor(turn: Turn, values: SlotValues, speed: MockSpeed) {
    const { taskId, contextId } = getRecordedIds(turn)
    this.turn = turn
    this.values = values
    this.#speed = speed
    this.taskId = getSlotValue(values, createSlot('task', taskId))
    this.contextId = getSlotValue(values, createSlot('context', contextId))
  }

  get isCanceled(): boolean {
    return this.#cancellation !== undefined
  }

  /** The last event that is due. */
  get lastEvent(): TurnEvent | undefined {
    const elapsedMs = this.#getElapsedMs()
    return this.turn.events.findLast(({ delayMs }) => delayMs <= elapsedMs)
  }

  get state(): TaskState {
    return this.isCanceled ? 'canceled' : (this.lastEvent?.state ?? 'submitted')
  }

  get isFinished(): boolean {
    return isFinished(this.state)
  }

  /** Returns the current task, with the recorded ids. */
  readTask(lastEvent = this.lastEvent): Task {
    const task = readRecordedTask(this.turn, lastEvent)
    if (!this.#cancellation) return task
    return { ...task, status: { state: 'canceled', timestamp: this.#cancellation.timestamp } }
  }

  cancel(): void {
    this.#cancellation = { elapsedMs: this.#getElapsedMs(), timestamp: new Date().toISOString() }
    this.#notifyChange()
  }

  continueWith(next: Playback): void {
    this.next = next
    this.#notifyChange()
  }

  isDue(delayMs: number): boolean {
    return this.#getElapsedMs() >= delayMs
  }

  /** Resolves to false if the task is canceled before `delayMs` is due. Rejects when `signal` aborts. */
  async waitUntilDue(delayMs: number, signal: AbortSignal): Promise<boolean> {
    while (!this.isDue(delayMs)) {
      if (this.isCanceled) return false
      await this.waitForChange(signal, delayMs - this.#getElapsedMs())
    }
    return true
  }

  /** Resolves when the task is canceled or continued, or after `timeoutMs`. Rejects when `signal` aborts. */
  async waitForChange(signal: AbortSignal, timeoutMs = MAX_TIMEOUT_MS): Promise<void> {
    this.#changeController ??= new AbortController()
    const timerOptions = { signal: AbortSignal.any([signal, this.#changeController.signal]) }
    await setTimeout(Math.min(timeoutMs, MAX_TIMEOUT_MS), undefined, timerOptions).catch(() => signal.throwIfAborted())
  }

  #notifyChange(): void {
    this.#changeController?.abort()
    this.#changeController = undefined
  }

  #getElapsedMs(): number {
    if (this.#speed === 'full') return Number.MAX_VALUE
    return this.#cancellation?.elapsedMs ?? performance.now() - this.#startTime
  }
}
