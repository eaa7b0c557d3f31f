import { editFlow } from '../../../state/flows/editor-store'
import { layoutFlow } from '../../../state/flows/node-layout'
import { useFitView } from '../../../widgets/canvas/use-fit-view'

/** Returns a function that lays the open flow out, then fits it in the viewport. */
export function useAutoLayout(): () => void {
  const fitView = useFitView()
  return () => {
    editFlow(layoutFlow)
    fitView()
  }
}
