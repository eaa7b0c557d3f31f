import { create } from 'zustand'
import { scaleProgress } from '../../../core/common/progress'
import { exportFormats } from '../../../core/export/formats'
import type { Trace } from '../../../core/trace/trace'
import { runWithProgress } from '../../components'
import { useHostStore } from '../../host-client/host'
import { withTraceWorker } from '../../host-client/trace-worker/client'
import type { ExportFormatName, ExportResult, ExportSettings } from '../../host-client/trace-worker/jobs'
import { getCurrentLanguage, localizeText } from '../../i18n/i18n'
import { getActiveView } from '../../state/workspace/active-view'
import { getExportMaskOptions } from '../../widgets/export-masking/export-masking'
import { useExportText } from './messages'

/** Not a saved preference, so that a choice made for one collector does not send content to another later. */
export const useOtlpOptions = create(() => ({ includeMessages: false }))

function getExportSettings(): ExportSettings {
  const { agents, flows } = useHostStore.getState()
  return { agents, flows, language: getCurrentLanguage(), ...useOtlpOptions.getState(), ...getExportMaskOptions() }
}

/** Masks and serialises the checked exchanges, or else all of `trace`. Resolves with undefined if the user cancels. */
export function createExportFile(trace: Trace, formatName: ExportFormatName): Promise<ExportResult | undefined> {
  const job = {
    traceId: trace.header.id,
    formatName,
    exchangeIds: [...getActiveView().getState().checkedExchangeIds],
    settingsJson: JSON.stringify(getExportSettings()),
  }
  const getText = (): string =>
    useExportText.translate('exporting', { format: localizeText(exportFormats[formatName].title) })
  return runWithProgress(getText, ({ signal, onProgress }) =>
    withTraceWorker(signal, async (worker) => {
      await worker.copyTrace(trace, scaleProgress(onProgress, 0, 0.25))
      return worker.run('exportTrace', job, scaleProgress(onProgress, 0.25, 0.9))
    }),
  )
}
