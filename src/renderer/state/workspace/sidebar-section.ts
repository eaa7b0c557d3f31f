import { useHostStore } from '../../host-client/host'
import { showPanel } from './panel-layout'
import { sidebarSections, useWorkspaceStore, type SidebarSection } from './workspace-store'

/** The section `tests` is offered only while a test or a graded class exists. */
export function useAvailableSidebarSections(): SidebarSection[] {
  const hasTests = useHostStore((host) => host.tests.length > 0 || !!host.grading)
  return sidebarSections.filter((section) => section !== 'tests' || hasTests)
}

export function useSidebarSection(): SidebarSection {
  const section = useWorkspaceStore((workspace) => workspace.sidebarSection)
  return useAvailableSidebarSections().includes(section) ? section : 'flows'
}

export function showSidebarSection(sidebarSection: SidebarSection): void {
  useWorkspaceStore.setState({ sidebarSection })
  showPanel('sidebar')
}
