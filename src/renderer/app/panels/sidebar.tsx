import { FlaskConical, GraduationCap, RotateCcwClock, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { ErrorBoundary } from '../shell/error-boundary'
import { panels } from './panel-registry'
import { useAppText } from '../shell/messages'
import { SegmentedControl } from '../../components'
import { useCommands } from '../../state/workspace/commands'
import { AgentList } from '../../features/agent-list/agent-list'
import { useAgentProjectCommand } from '../../features/agent-project/use-agent-project-command'
import {
  showSidebarSection,
  useAvailableSidebarSections,
  useSidebarSection,
} from '../../state/workspace/sidebar-section'
import { useSidebarText } from './messages'
import { sidebarSections } from '../../state/workspace/workspace-store'
import './sidebar.css'

const sectionIcons = { flows: Workflow, history: RotateCcwClock, tests: FlaskConical, lessons: GraduationCap }

export function Sidebar(): ReactNode {
  const t = useSidebarText()
  const group = useAppText()('view')
  const activeSection = useSidebarSection()
  const availableSections = useAvailableSidebarSections()
  useAgentProjectCommand()
  useCommands(
    availableSections.map((section) => ({
      id: `view.${section}`,
      title: t('goTo', { section: t(section) }),
      group,
      icon: sectionIcons[section],
      run: () => showSidebarSection(section),
    })),
  )
  const options = availableSections.map((value) => ({ value, label: t(value) }))
  return (
    <div className="sidebar">
      <SegmentedControl label={t('sections')} options={options} value={activeSection} onValue={showSidebarSection} />
      {sidebarSections.map((section) => (
        // A hidden section stays mounted, so that its commands stay registered.
        <div key={section} className="sidebar-section" hidden={section !== activeSection}>
          {section === 'flows' && <AgentList />}
          <ErrorBoundary>{panels[section]}</ErrorBoundary>
        </div>
      ))}
    </div>
  )
}
