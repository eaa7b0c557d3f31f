// The option and the notification that everything the window writes for others shares.
import { create } from 'zustand'
import type { ExportMaskOptions } from '../../../core/trace/masking/export-mask'
import { showToast } from '../../components'
import { useExportMaskingText } from './messages'

/** Not a saved preference, so that a choice made for one file does not expose secrets on another day. */
export const useExportMaskStore = create<Required<ExportMaskOptions>>(() => ({ keepContent: false }))

export const getExportMaskOptions = (): ExportMaskOptions => useExportMaskStore.getState()

export function showMaskedCount(maskedCount: number): void {
  if (maskedCount > 0) showToast(() => useExportMaskingText.translate('maskedCount', { count: maskedCount }))
}
