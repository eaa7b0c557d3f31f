// The state of the tap dialog, and the taps that are remembered so that they can start on the same port again.
import { create } from 'zustand'
import type { TapEntry } from '../../../core/host-api/contract'
import { callHost } from '../../host-client/host'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { getPreference, setPreference, usePreference } from '../../state/workspace/preferences'

const SAVED_TAPS_KEY = 'savedTaps'
const MAX_SAVED_TAPS = 20

export type SavedTap = Pick<TapEntry, 'url' | 'target'>

export const useTapFormStore = create(() => ({ url: '', port: '' }))

export const useSavedTaps = (): SavedTap[] => usePreference<SavedTap[]>(SAVED_TAPS_KEY, [])[0]

const getOtherSavedTaps = (target: string): SavedTap[] =>
  getPreference<SavedTap[]>(SAVED_TAPS_KEY, []).filter((tap) => tap.target !== target)

export const forgetTap = ({ target }: SavedTap): void => setPreference(SAVED_TAPS_KEY, getOtherSavedTaps(target))

/** The saved address is kept even if its port is unavailable this time. */
export async function restartTap({ url, target }: SavedTap): Promise<void> {
  const { traceId } = await callHost('taps.start', { url: target, port: Number(new URL(url).port) })
  await revealStoredTrace(traceId)
}

export async function submitTapForm(): Promise<void> {
  const form = useTapFormStore.getState()
  const portText = form.port.normalize('NFKC').trim()
  // The host rejects -1 with the message for an invalid port. NaN would be sent as null.
  const port = /^\d{0,5}$/.test(portText) ? Number(portText) : -1
  const { url, target, traceId } = await callHost('taps.start', { url: form.url, port })
  setPreference(SAVED_TAPS_KEY, [...getOtherSavedTaps(target), { url, target }].slice(-MAX_SAVED_TAPS))
  useTapFormStore.setState({ url: '', port: '' })
  await revealStoredTrace(traceId)
}
