// The replies, tables, notes and MCP servers in the form, and the buttons that add them.
import { MessageSquareText, NotebookText, Table, Wrench } from 'lucide-react'
import { useEffect, useRef, useState, type ReactNode } from 'react'
import { getSecretScope, type CustomAgent, type ToolServer } from '../../../../core/host-api/custom-agent'
import { Button } from '../../../components'
import { callHost } from '../../../host-client/host'
import { useCustomAgentText } from './messages'
import { NotesFields, TableFields } from './path-fields'
import { ReplyFields } from './reply-fields'
import { ServerFields } from './server-fields'
import { useSecretInputs, type SecretInput } from './server-input'
import { SourceCard } from './source-card'
import './source-list.css'

interface SourceListProps {
  agentId?: string
  custom: CustomAgent
  saved: CustomAgent
  onChange(change: Partial<CustomAgent>): void
}

function ReplyCards({ custom: { replies = [] }, onChange }: SourceListProps): ReactNode {
  const t = useCustomAgentText()
  return replies.map((reply, index) => (
    <SourceCard
      key={index}
      icon={MessageSquareText}
      title={`${t('reply')} ${index + 1}`}
      onRemove={() => onChange({ replies: replies.toSpliced(index, 1) })}
    >
      <ReplyFields value={reply} onValue={(value) => onChange({ replies: replies.with(index, value) })} />
    </SourceCard>
  ))
}

function PathCards({ agentId, custom: { tables = [], notesDirectory }, saved, onChange }: SourceListProps): ReactNode {
  const t = useCustomAgentText()
  const [enteredPaths, setEnteredPaths] = useState<string[]>([])
  const confirmedPaths = [...enteredPaths, saved.notesDirectory, ...(saved.tables ?? []).map(({ path }) => path)]
  const bindPath = (path: string, getChange: (path: string) => Partial<CustomAgent>) => ({
    agentId,
    path,
    isConfirmed: confirmedPaths.includes(path),
    onPath(newPath: string): void {
      setEnteredPaths([...enteredPaths, newPath])
      onChange(getChange(newPath))
    },
  })
  return (
    <>
      {tables.map((table, index) => (
        <SourceCard
          key={index}
          icon={Table}
          title={`${t('table')} ${index + 1}`}
          onRemove={() => onChange({ tables: tables.toSpliced(index, 1) })}
        >
          <TableFields {...bindPath(table.path, (path) => ({ tables: tables.with(index, { path }) }))} />
        </SourceCard>
      ))}
      {notesDirectory !== undefined && (
        <SourceCard icon={NotebookText} title={t('notes')} onRemove={() => onChange({ notesDirectory: undefined })}>
          <NotesFields {...bindPath(notesDirectory, (path) => ({ notesDirectory: path }))} />
        </SourceCard>
      )}
    </>
  )
}

function ServerCards({ agentId, custom: { servers = [] }, onChange }: SourceListProps): ReactNode {
  const t = useCustomAgentText()
  const [storedInputs, setInputs] = useSecretInputs(agentId)
  const inputs = servers.map((_, index) => storedInputs[index] ?? { values: [] })
  const [storedNames, setStoredNames] = useState<Record<string, string[]>>({})
  useEffect(() => {
    if (agentId) callHost('customAgents.listSecretNames', { id: agentId }).then(setStoredNames, () => {})
  }, [agentId])
  function setServers(newServers: ToolServer[], newInputs: SecretInput[]): void {
    setInputs(newInputs)
    onChange({ servers: newServers })
  }
  return servers.map((server, index) => (
    <SourceCard
      key={index}
      icon={Wrench}
      title={`${t('server')} ${index + 1}`}
      onRemove={() => setServers(servers.toSpliced(index, 1), inputs.toSpliced(index, 1))}
    >
      <ServerFields
        agentId={agentId}
        server={server}
        input={inputs[index]!}
        storedNames={storedNames[getSecretScope(server)] ?? []}
        onChange={(newServer, input) => setServers(servers.with(index, newServer), inputs.with(index, input))}
      />
    </SourceCard>
  ))
}

export function SourceList(props: SourceListProps): ReactNode {
  const t = useCustomAgentText()
  const { replies = [], tables = [], servers = [], notesDirectory } = props.custom
  const listRef = useRef<HTMLFieldSetElement>(null)
  const [addedCard, setAddedCard] = useState<{ title: string }>()
  useEffect(() => {
    const cards = [...(listRef.current?.querySelectorAll('.source-card') ?? [])]
    const card = cards.find(({ ariaLabel }) => ariaLabel === addedCard?.title)
    card?.querySelector<HTMLElement>('.input')?.focus()
    card?.scrollIntoView({ block: 'nearest' })
  }, [addedCard])

  function bindAddButton(title: string, change: Partial<CustomAgent>): { size: 'small'; onClick(): void } {
    return {
      size: 'small',
      onClick() {
        props.onChange(change)
        setAddedCard({ title })
      },
    }
  }
  const addReply = bindAddButton(`${t('reply')} ${replies.length + 1}`, {
    replies: [...replies, { keywords: '', reply: '' }],
  })
  const addTable = bindAddButton(`${t('table')} ${tables.length + 1}`, { tables: [...tables, { path: '' }] })
  const addNotes = bindAddButton(t('notes'), { notesDirectory: '' })
  const addServer = bindAddButton(`${t('server')} ${servers.length + 1}`, {
    servers: [...servers, { transport: 'stdio', target: '' }],
  })
  return (
    <fieldset className="source-list" ref={listRef}>
      <legend className="field-label">{t('add')}</legend>
      <ReplyCards {...props} />
      <PathCards {...props} />
      <ServerCards {...props} />
      <div className="row wrap">
        <Button icon={MessageSquareText} {...addReply}>
          {t('addReply')}
        </Button>
        <Button icon={Table} {...addTable}>
          {t('addTable')}
        </Button>
        <Button icon={NotebookText} disabled={notesDirectory !== undefined} {...addNotes}>
          {t('addNotes')}
        </Button>
        <Button icon={Wrench} {...addServer}>
          {t('addServer')}
        </Button>
      </div>
    </fieldset>
  )
}
