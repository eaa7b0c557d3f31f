// The Connect dialog's choice of agent: an address, or a card from a registry, a file or the card editor.
import { FileJson, FileUp, Search } from 'lucide-react'
import { useState, type ComponentType, type ReactNode } from 'react'
import type { JsonObject } from '../../../core/common/json'
import { createInvalidProblem } from '../../../core/common/problem'
import { Button, Field, Notice, ProblemNotice, TextInput, useAsyncAction } from '../../components'
import { pickFiles } from '../../components/pick-files'
import { useFileDrop } from '../../components/use-file-drop'
import { getParsedCard } from '../../state/agents/agent-lookup'
import { readCardSource } from '../../state/agents/card-file'
import {
  formatCardText,
  newCardSource,
  toAgentSource,
  type AgentSource,
  type CardEditorProps,
  type CardSource,
  type RegistryBrowserProps,
} from '../../state/workspace/agent-source'
import { useConnectText } from './messages'

/** The dialogs of other features. They open above the Connect dialog, which keeps its input. */
export interface SourceDialogs {
  CardEditor: ComponentType<CardEditorProps>
  RegistryBrowser: ComponentType<RegistryBrowserProps>
}

interface AgentSourceFieldProps {
  source: AgentSource
  onSource(source: AgentSource): void
  dialogs: SourceDialogs
  showsHint: boolean
}

export function AgentSourceField({ source, onSource, dialogs, showsHint }: AgentSourceFieldProps): ReactNode {
  const t = useConnectText()
  const [isBrowsing, setBrowsing] = useState(false)
  const [editedSource, setEditedSource] = useState<CardSource>()
  const fileAction = useAsyncAction()
  const { url, providedCard } = source

  function closeDialogs(): void {
    setBrowsing(false)
    setEditedSource(undefined)
  }

  function selectAgent(agent: string | JsonObject): void {
    onSource(toAgentSource(agent))
    closeDialogs()
  }

  async function openCardFile(file: File): Promise<void> {
    const cardSource = await readCardSource(file)
    if (!cardSource)
      throw createInvalidProblem(
        `${file.name} is not an Agent Card: expected JSON in UTF-8, of at most 2 MB, with skills, capabilities or an endpoint.`,
        `${file.name} 不是 Agent Card：应为不超过 2 MB 的 UTF-8 JSON，且含有技能、能力或端点。`,
      )
    setEditedSource(cardSource)
  }

  const pickCardFile = (): void =>
    pickFiles(([file]) => file && fileAction.start(() => openCardFile(file)), { accept: '.json' })

  // The window's own drop handler would replace this dialog, and so discard its input.
  useFileDrop((file) => fileAction.start(() => openCardFile(file)), !isBrowsing)

  function renderProvidedCard(card: JsonObject): ReactNode {
    const { name } = getParsedCard(card)
    const cardSource: CardSource = { draftKey: ['app', 'card-editor', url, name], text: formatCardText(card) }
    const actions = (
      <>
        <Button size="small" onClick={() => setEditedSource(cardSource)}>
          {t('editCard')}
        </Button>
        <Button size="small" onClick={() => onSource({ url })}>
          {t('removeCard')}
        </Button>
      </>
    )
    return <Notice action={actions}>{t('providedCard', { name })}</Notice>
  }

  return (
    <>
      <Field label={t('address')} hint={showsHint && !providedCard && t('addressHint')}>
        <TextInput
          required
          readOnly={!!providedCard}
          value={url}
          placeholder="localhost:9999"
          onValue={(address) => onSource({ url: address })}
        />
      </Field>
      {providedCard && renderProvidedCard(providedCard)}
      {!providedCard && showsHint && (
        <div className="row wrap">
          <Button size="small" icon={Search} onClick={() => setBrowsing(true)}>
            {t('browse')}
          </Button>
          <Button size="small" icon={FileUp} onClick={pickCardFile}>
            {t('openCardFile')}
          </Button>
          <Button size="small" icon={FileJson} onClick={() => setEditedSource(newCardSource)}>
            {t('writeCard')}
          </Button>
        </div>
      )}
      <ProblemNotice problem={fileAction.problem} />
      {isBrowsing && <dialogs.RegistryBrowser onSelect={selectAgent} onClose={closeDialogs} />}
      {editedSource && <dialogs.CardEditor source={editedSource} onCard={selectAgent} onClose={closeDialogs} />}
    </>
  )
}
