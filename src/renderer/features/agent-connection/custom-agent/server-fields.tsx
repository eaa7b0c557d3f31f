import { KeyRound, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ToolServer } from '../../../../core/host-api/custom-agent'
import { isServerUrl, separateUrlSecrets } from '../../../../core/host-api/server-url'
import { Button, Field, IconButton, TextArea, TextInput } from '../../../components'
import { useCustomAgentText } from './messages'
import { getTypedTarget, resolveServerInputs, type SecretInput } from './server-input'
import { ServerTools } from './server-tools'

interface ServerFieldsProps {
  agentId?: string
  server: ToolServer
  input: SecretInput
  /** The names that have a stored value for this origin or command. */
  storedNames: string[]
  onChange(server: ToolServer, input: SecretInput): void
}

function SecretRows({ server, input, storedNames, onChange }: ServerFieldsProps): ReactNode {
  const t = useCustomAgentText()
  const names = server.secretNames ?? []
  const values = names.map((_, index) => input.values[index] ?? '')
  const setRows = (secretNames: string[], newValues: string[]): void =>
    onChange({ ...server, secretNames }, { ...input, values: newValues })
  const nameLabel = t(server.transport === 'http' ? 'headerName' : 'variableName')
  return names.map((name, index) => (
    <div key={index} className="row">
      <TextInput
        required
        aria-label={nameLabel}
        placeholder={server.transport === 'http' ? 'Authorization' : 'API_KEY'}
        value={name}
        onValue={(newName) => setRows(names.with(index, newName), values)}
      />
      <TextInput
        type="password"
        aria-label={t('secretValue')}
        required={!storedNames.includes(name)}
        placeholder={t(storedNames.includes(name) ? 'secretSaved' : 'secretValue')}
        value={values[index]}
        onValue={(value) => setRows(names, values.with(index, value))}
      />
      <IconButton
        size="small"
        icon={X}
        label={t('remove', { name: name || nameLabel })}
        onClick={() => setRows(names.toSpliced(index, 1), values.toSpliced(index, 1))}
      />
    </div>
  ))
}

export function ServerFields(props: ServerFieldsProps): ReactNode {
  const { agentId, server, input, onChange } = props
  const t = useCustomAgentText()
  const typedTarget = getTypedTarget(server, input)
  const isCommand = server.transport === 'stdio' && server.target.trim() !== ''
  const { servers, secrets } = resolveServerInputs([server], [input])

  function setTarget(text: string): void {
    const { target, entries } = separateUrlSecrets(text)
    const transport = isServerUrl(text) ? 'http' : 'stdio'
    onChange({ ...server, transport, target }, { ...input, typedUrl: entries.length > 0 ? text : undefined })
  }
  const addSecret = (): void => onChange({ ...server, secretNames: [...(server.secretNames ?? []), ''] }, input)

  return (
    <>
      <Field label={t('target')} hint={isCommand ? t('commandHint') : typedTarget !== server.target && t('urlKeyHint')}>
        <TextArea mono required value={typedTarget} placeholder={t('targetExample')} onValue={setTarget} />
      </Field>
      {isCommand && (
        <Field label={t('workingDirectory')}>
          <TextInput
            value={server.directory ?? ''}
            placeholder={t('homeDirectory')}
            onValue={(directory) => onChange({ ...server, directory }, input)}
          />
        </Field>
      )}
      <SecretRows {...props} />
      <ServerTools agentId={agentId} server={servers[0] ?? server} secrets={secrets}>
        {server.target.trim() && (
          <Button size="small" variant="ghost" icon={KeyRound} onClick={addSecret}>
            {t(isCommand ? 'addVariable' : 'addHeader')}
          </Button>
        )}
      </ServerTools>
    </>
  )
}
