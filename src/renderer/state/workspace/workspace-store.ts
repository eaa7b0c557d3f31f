// What the window displays. None of it is a preference, so Baton always starts with these initial values.
import type { ReactNode } from 'react'
import { create } from 'zustand'
import type { AgentSource, CardSource } from './agent-source'
import { createTraceViewStore, type TraceView } from '../trace-view/trace-view-store'

export const sidebarSections = ['flows', 'history', 'tests', 'lessons'] as const
export type SidebarSection = (typeof sidebarSections)[number]

export type AgentTab = 'card' | 'conversation' | 'check' | 'faults'

/** A dialog that several features open is identified by its `kind`, so that they do not import its feature. */
export type OpenDialog =
  | { kind: 'element'; element: ReactNode }
  | { kind: 'mock'; agentId: string }
  | { kind: 'card-editor'; source: CardSource }
  | { kind: 'card-connection'; source: AgentSource }
  | { kind: 'connection' | 'custom-agent' | 'sign-in' | 'sharing'; agentId?: string }

export interface WorkspaceState {
  activeView: TraceView
  isPresenterMode: boolean
  /** Whether a lesson is open in the sidebar. */
  isLessonMode: boolean
  /** The timestamp at which the lesson's step was opened or reset. */
  lessonStepStartTime?: number
  sidebarSection: SidebarSection
  /** The tab that was selected last, and its agent. Any other agent opens on its card. */
  agentTab?: { agentId: string; tab: AgentTab }
  dialog?: OpenDialog
}

export const useWorkspaceStore = create<WorkspaceState>(() => ({
  activeView: createTraceViewStore(undefined),
  isPresenterMode: false,
  isLessonMode: false,
  sidebarSection: 'flows',
}))

export const usePresenterMode = (): boolean => useWorkspaceStore((workspace) => workspace.isPresenterMode)

export const useLessonMode = (): boolean => useWorkspaceStore((workspace) => workspace.isLessonMode)

export const setLessonMode = (isLessonMode: boolean): void => useWorkspaceStore.setState({ isLessonMode })

/** Every call stores a new object, so that a subscriber can detect that the same tab was requested again. */
export const showAgentTab = (agentId: string, tab: AgentTab): void =>
  useWorkspaceStore.setState({ agentTab: { agentId, tab } })
