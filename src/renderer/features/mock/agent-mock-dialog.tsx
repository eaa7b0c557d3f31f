// "Mock this agent" on an agent, and the settings of an existing mock.
import { Trash } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { MockSource } from '../../../core/host-api/mocks'
import { mockSpeeds, type MockSpeed } from '../../../core/trace/mock-speed'
import { Button, confirmAction, Field, FormDialog, Select, showErrorToast, usePartyName } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { getCurrentLocale } from '../../i18n/i18n'
import { closeDialog } from '../../state/workspace/dialogs'
import { useMockText } from './messages'

/** Returns undefined until the history has been searched. */
function useMockSources(id: string): MockSource[] | undefined {
  const [sources, setSources] = useState<MockSource[]>()
  useEffect(() => {
    callHost('mocks.listSources', { id }).then(setSources, (error: unknown) => {
      setSources([])
      showErrorToast(error)
    })
  }, [id])
  return sources
}

const formatSource = ({ title, t }: MockSource): string =>
  `${new Date(t).toLocaleString(getCurrentLocale(), { dateStyle: 'short', timeStyle: 'short' })} · ${title}`

export function AgentMockDialog({ agentId: id }: { agentId: string }): ReactNode {
  const t = useMockText()
  const name = usePartyName()(id)
  const [mock] = useState(() => useHostStore.getState().agents.find((agent) => agent.id === id)?.mock)
  const sources = useMockSources(id)
  const [speed, setSpeed] = useState(mock?.speed ?? 'recorded')
  const [selectedTraceId, setSelectedTraceId] = useState(mock && '')
  /** An empty id selects the card for a new mock, and nothing for an existing one. */
  const traceId = selectedTraceId ?? sources?.[0]?.traceId ?? ''
  const sourceOptions = [
    { value: '', label: t(mock ? 'noSource' : 'cardSource') },
    ...(sources ?? []).map((source) => ({ value: source.traceId, label: formatSource(source) })),
  ]
  const sourceHint = traceId ? t('traceSourceHint') : !mock && t('cardSourceHint')

  async function saveMock(): Promise<void> {
    if (traceId || !mock) await callHost('mocks.add', { id, traceId: traceId || undefined })
    await callHost('mocks.configure', { id, speed })
  }

  async function removeMock(): Promise<void> {
    const confirmation = { title: t('removeTitle', { name }), description: t('removeDescription'), action: t('remove') }
    if (await confirmAction(confirmation)) await callHost('mocks.remove', { id }).then(closeDialog)
  }

  return (
    <FormDialog
      size="small"
      title={t('agentTitle', { name })}
      description={t('about')}
      action={t(mock ? 'save' : 'create')}
      onSubmit={saveMock}
      onClose={closeDialog}
    >
      <Field label={t(mock ? 'addedSource' : 'source')} hint={sources ? sourceHint : t('loadingSources')}>
        <Select value={traceId} options={sourceOptions} onValue={setSelectedTraceId} />
      </Field>
      <Field label={t('speed')}>
        <Select<MockSpeed>
          value={speed}
          options={mockSpeeds.map((value) => ({ value, label: t(value) }))}
          onValue={setSpeed}
        />
      </Field>
      {mock && (
        <div>
          <Button size="small" icon={Trash} onClick={() => removeMock().catch(showErrorToast)}>
            {t('remove')}
          </Button>
        </div>
      )}
    </FormDialog>
  )
}
