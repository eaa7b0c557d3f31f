// The requests that wait at the taps' breakpoints. The host holds them, so they outlast a reload and every window sees them.
import { Problem } from '../../../core/common/problem'
import type { HeldRequestDecision, HeldRequestFields } from '../../../core/host-api/taps'
import type { Mask } from '../../../core/trace/masking/mask'
import type { ProxiedRequest } from '../forwarding/proxied-request'
import { createEditableRequest, type EditableRequest, type EditedRequest } from './editable-request'

export interface HeldRequestHandlers {
  /** Without `edited`, the request is forwarded as it was received. */
  forward(edited?: EditedRequest): void
  reject(): void
}

interface HeldRequest extends HeldRequestHandlers {
  tapId: string
  editable: EditableRequest
}

export class HeldRequests {
  readonly #requests = new Map<string, HeldRequest>()
  readonly #mask: Mask
  readonly #onChange: (tapId: string, heldIds: string[]) => void

  constructor(mask: Mask, onChange: (tapId: string, heldIds: string[]) => void) {
    this.#mask = mask
    this.#onChange = onChange
  }

  add(tapId: string, id: string, request: ProxiedRequest, handlers: HeldRequestHandlers): void {
    this.#requests.set(id, { tapId, editable: createEditableRequest(request, this.#mask), ...handlers })
    this.#onChange(tapId, this.#listIds(tapId))
  }

  /** Returns false if the request is not held. */
  remove(id: string): boolean {
    const request = this.#requests.get(id)
    if (!request) return false
    this.#requests.delete(id)
    this.#onChange(request.tapId, this.#listIds(request.tapId))
    return true
  }

  read(id: string): HeldRequestFields {
    return this.#get(id).editable.maskedFields
  }

  /** If the edited body is invalid, this throws and the request stays held. */
  decide(decision: HeldRequestDecision): void {
    const request = this.#get(decision.id)
    const body = decision.action === 'forward' ? decision.body : undefined
    const edited = body === undefined ? undefined : request.editable.applyEdit(body)
    this.remove(decision.id)
    if (decision.action === 'forward') request.forward(edited)
    else request.reject()
  }

  forwardAll(tapId: string): void {
    for (const id of this.#listIds(tapId)) this.decide({ id, action: 'forward' })
  }

  #listIds(tapId: string): string[] {
    return [...this.#requests].flatMap(([id, request]) => (request.tapId === tapId ? id : []))
  }

  #get(id: string): HeldRequest {
    const request = this.#requests.get(id)
    if (request) return request
    throw new Problem(
      {
        en: 'This request is no longer held. Its caller disconnected, the tap stopped, or another window handled it.',
        zh: '该请求已不在暂停状态：调用方已断开、旁路已停止，或另一个窗口已处理了它。',
      },
      'invalid',
    )
  }
}
