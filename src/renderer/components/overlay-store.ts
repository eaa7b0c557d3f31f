// The toasts, the confirmation dialog and the context menu. Each has an outlet component that the root renders.
import { create } from 'zustand'
import type { MenuItem, ViewportPoint } from './menu'
import type { Tone } from './tone'

export interface ToastOptions {
  tone?: Tone
  action?: { getLabel(): string; run(): void }
}

export interface ConfirmOptions {
  title: string
  description: string
  /** The label of the confirm button, such as "Delete". */
  action: string
}

interface OverlayState {
  toasts: (ToastOptions & { id: string; getText(): string })[]
  confirmation?: ConfirmOptions & { resolve(confirmed: boolean): void }
  contextMenu?: { position: ViewportPoint; label: string; items: MenuItem[] }
}

export const useOverlayStore = create<OverlayState>(() => ({ toasts: [] }))
