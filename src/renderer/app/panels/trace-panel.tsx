// The bottom panel: the trace viewer, and the trace actions that need a host (tap, import and export).
import { Ear, Ellipsis, FileUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { useGradeCommand } from '../../features/grading/grade-command'
import { StudentTraceBanner } from '../../features/grading/student-trace-banner'
import { useCompareCommand } from '../../features/trace-compare/compare-command'
import { ExportMenu } from '../../features/trace-export/export-menu'
import { TraceDropTarget, openTraceFilePicker } from '../../features/history/trace-import'
import { IncomingCallsBanner } from '../../features/history/incoming-calls-banner'
import { MapToggleButton } from '../../features/system-map/map-toggle'
import { useMockTraceCommand } from '../../features/mock/trace-mock-dialog'
import { CommandTraceBanner } from '../../features/tap/command-trace-banner'
import { openTapDialog, TapEmptyState } from '../../features/tap/tap-dialog'
import { SaveAsTestButton } from '../../features/tests/save-as-test-button'
import { useHistoryText } from '../../features/history/messages'
import { IconButton, Menu } from '../../components'
import { useHostStore } from '../../host-client/host'
import { useCommands, type Command } from '../../state/workspace/commands'
import { useLogText } from '../../features/trace-viewer/common/messages'
import { TraceViews } from '../../features/trace-viewer/trace-viewer'
import { useTraceViewStore } from '../../state/trace-view/trace-view-context'
import { useTapText } from '../../features/tap/messages'
import { useTracePanelText } from './messages'

export function TracePanel(): ReactNode {
  const t = useHistoryText()
  const tapText = useTapText()
  const group = useLogText()('trace')
  const taps = useHostStore((host) => host.taps)
  const tap = useTraceViewStore(({ trace }) => taps.find(({ traceId }) => traceId === trace?.header.id))
  const moreLabel = useTracePanelText()('moreActions')
  const menuCommands: Command[] = [
    useCompareCommand(group),
    useMockTraceCommand(group),
    { id: 'import-trace', title: t('importFile'), group, icon: FileUp, shortcut: 'mod+o', run: openTraceFilePicker },
    useGradeCommand(),
  ]
  useCommands([...menuCommands, { id: 'tap', title: tapText('tapAgent'), group, icon: Ear, run: openTapDialog }])
  const menuItems = menuCommands.map(({ title, icon, shortcut, disabled, run }) => ({
    label: title,
    icon,
    shortcut,
    disabled,
    onSelect: run,
  }))
  const actions = (
    <>
      <SaveAsTestButton commandGroup={group} />
      <MapToggleButton commandGroup={group} />
      <IconButton
        size="small"
        icon={Ear}
        label={taps.length > 0 ? tapText('taps', { count: taps.length }) : tapText('tapAgent')}
        aria-pressed={taps.length > 0 || undefined}
        onClick={openTapDialog}
      />
      <ExportMenu commandGroup={group} />
      <Menu trigger={<IconButton size="small" icon={Ellipsis} label={moreLabel} />} items={menuItems} />
      <TraceDropTarget />
    </>
  )
  const banner = (
    <>
      <CommandTraceBanner />
      <IncomingCallsBanner />
      <StudentTraceBanner />
    </>
  )
  return <TraceViews actions={actions} banner={banner} empty={tap && <TapEmptyState tap={tap} />} />
}
