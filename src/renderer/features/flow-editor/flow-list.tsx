import { FileUp, Plus, Workflow } from 'lucide-react'
import type { ReactNode } from 'react'
import { localizeFlow } from '../../../core/flow/localize'
import type { FlowEntry } from '../../../core/host-api/contract'
import { IconButton, ListHeading, ListRow, showErrorToast } from '../../components'
import { useHostStore } from '../../host-client/host'
import { RunBadge } from './run/run-state'
import { useRunStore } from '../../state/flows/run-store'
import { useLanguage } from '../../i18n/i18n'
import { useEditorStore } from '../../state/flows/editor-store'
import { importFlow, createBlankFlow } from './model/flow-actions'
import { openFlow } from '../../state/flows/flow-sync'
import { getFlowMenuItems } from './menus/menu-items'
import { useCanvasStore } from './model/flow-view-store'
import { useCanvasText } from './common/messages'
import { useActiveViewStore } from '../../state/workspace/active-view'

function FlowRow({ entry }: { entry: FlowEntry }): ReactNode {
  const language = useLanguage()
  const isOpen = useEditorStore((editor) => editor.flowId === entry.id)
  const isCurrent = useCanvasStore((canvasState) => isOpen && !canvasState.readOnly)
  const latestTrace = useRunStore((runs) => runs.latest[entry.id]?.trace)
  const backgroundTrace = useActiveViewStore(({ trace }) => (trace === latestTrace ? undefined : latestTrace))
  return (
    <ListRow
      icon={Workflow}
      title={localizeFlow(entry.flow, language).name}
      current={isCurrent}
      detail={backgroundTrace && <RunBadge trace={backgroundTrace} />}
      menu={getFlowMenuItems(entry)}
      onClick={() => openFlow(entry.id)}
    />
  )
}

export function FlowList(): ReactNode {
  const t = useCanvasText()
  const flows = useHostStore((host) => host.flows)
  return (
    <section aria-label={t('flows')}>
      <ListHeading title={t('flows')}>
        <IconButton size="small" icon={FileUp} label={t('import')} onClick={importFlow} />
        <IconButton
          size="small"
          icon={Plus}
          label={t('newFlow')}
          onClick={() => createBlankFlow().catch(showErrorToast)}
        />
      </ListHeading>
      <ul className="list">
        {flows.map((entry) => (
          <FlowRow key={entry.id} entry={entry} />
        ))}
      </ul>
    </section>
  )
}
