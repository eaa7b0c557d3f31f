// The card editor and the registry browser, which are loaded on first use.
import { lazy, Suspense, type ReactNode } from 'react'
import type { CardEditorProps, RegistryBrowserProps } from '../state/workspace/agent-source'

const CardEditorDialog = lazy(async () => {
  const module = await import('../features/card-editor/card-editor-dialog')
  return { default: module.CardEditorDialog }
})

const RegistryBrowserDialog = lazy(async () => {
  const module = await import('../features/registry-browser/registry-browser-dialog')
  return { default: module.RegistryBrowserDialog }
})

export function CardEditor(props: CardEditorProps): ReactNode {
  return (
    <Suspense>
      <CardEditorDialog {...props} />
    </Suspense>
  )
}

export function RegistryBrowser(props: RegistryBrowserProps): ReactNode {
  return (
    <Suspense>
      <RegistryBrowserDialog {...props} />
    </Suspense>
  )
}
