// The content of each panel of the shell.
import type { ReactNode } from 'react'
import { Inspector } from './inspector'
import { CanvasPanel } from './canvas-panel'
import { FlowList } from '../../features/flow-editor/flow-list'
import { GradingPanel } from '../../features/grading/grading-panel'
import { HistoryList } from '../../features/history/history-list'
import { LessonsPanel } from '../../features/lessons/lessons-panel'
import { TestsPanel } from '../../features/tests/tests-panel'
import { TracePanel } from './trace-panel'

export const panels: Record<'flows' | 'history' | 'tests' | 'lessons' | 'canvas' | 'inspector' | 'trace', ReactNode> = {
  flows: <FlowList />,
  history: <HistoryList />,
  tests: (
    <>
      <GradingPanel />
      <TestsPanel />
    </>
  ),
  lessons: <LessonsPanel />,
  canvas: <CanvasPanel />,
  inspector: <Inspector />,
  trace: <TracePanel />,
}
