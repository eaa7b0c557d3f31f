// Loads a registry's agents, and the card of the one that the user selects.
import { useEffect, useRef, useState } from 'react'
import { readAgentList, type RegistryAgent, type RegistryListing } from '../../../core/client/registry/agent-list'
import { isNacosCardUrl } from '../../../core/client/registry/entry-url'
import { decodeJsonDocument, parseJsonDocument } from '../../../core/common/json-document'
import type { LocalizedText } from '../../../core/common/localized-text'
import { getProblemText } from '../../../core/common/problem'
import type { RegistryRequest } from '../../../core/host-api/registries'
import { callHost } from '../../host-client/host'
import { getCurrentLocale } from '../../i18n/i18n'
import type { RegistryBrowserProps } from '../../state/workspace/agent-source'

interface ListingState {
  listing?: RegistryListing
  /** The request that returned `listing`. Undefined for a file. */
  request?: RegistryRequest
  isBusy?: boolean
  problem?: LocalizedText
}

interface ListingControls extends ListingState {
  listRegistry(request: RegistryRequest): Promise<void>
  listFile(file: File): Promise<void>
  selectAgent(agent: RegistryAgent): Promise<void>
  /** Discards the result of the pending call. */
  stopWaiting(): void
}

export function useRegistryListing(onSelect: RegistryBrowserProps['onSelect']): ListingControls {
  const [state, setState] = useState<ListingState>({})
  const controllerRef = useRef<AbortController>(undefined)
  useEffect(() => () => controllerRef.current?.abort(), [])

  /** `keptState` is displayed during `load`, and after it fails. */
  async function runLoad(keptState: ListingState, load: (signal: AbortSignal) => Promise<ListingState>): Promise<void> {
    controllerRef.current?.abort()
    controllerRef.current = new AbortController()
    const { signal } = controllerRef.current
    setState({ ...keptState, isBusy: true })
    const result = await load(signal).catch((error: unknown) => ({ problem: getProblemText(error) }))
    if (!signal.aborted) setState({ ...keptState, ...result })
  }

  const { listing, request } = state
  return {
    ...state,
    listRegistry: (newRequest) =>
      runLoad({}, async () => ({
        request: newRequest,
        listing: await callHost('registries.list', { ...newRequest, locale: getCurrentLocale() }),
      })),
    listFile: (file) =>
      runLoad({}, async () => {
        const json = parseJsonDocument(decodeJsonDocument(await file.bytes(), file.name), file.name)
        return { listing: readAgentList(json, file.name) }
      }),
    selectAgent: ({ url, card }) =>
      runLoad({ listing, request }, async (signal) => {
        const needsCard = request && isNacosCardUrl(url)
        const agent = needsCard ? await callHost('registries.readCard', { ...request, entryUrl: url }) : (card ?? url)
        if (!signal.aborted) onSelect(agent)
        return {}
      }),
    stopWaiting() {
      controllerRef.current?.abort()
      setState({ listing, request })
    },
  }
}
