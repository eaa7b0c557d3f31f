import type { ReactNode } from 'react'
import { bindings, versions } from '../../../core/protocol/model'
import type { ConnectionOverrides } from '../../../core/client/connection/agent-address'
import { Field, Select, TextArea, TextInput } from '../../components'
import { useConnectText } from './messages'

/** Replaces blank values with undefined, so that the values from the card apply. */
export function normalizeOverrides({
  endpoint,
  tenant,
  extensions,
  ...rest
}: ConnectionOverrides): ConnectionOverrides {
  const uris = extensions?.map((uri) => uri.trim()).filter(Boolean)
  return {
    ...rest,
    endpoint: endpoint?.trim() || undefined,
    tenant: tenant?.trim() || undefined,
    extensions: uris?.length ? uris : undefined,
  }
}

export function OverrideFields({
  value,
  onValue,
}: {
  value: ConnectionOverrides
  onValue(next: ConnectionOverrides): void
}): ReactNode {
  const t = useConnectText()
  const renderSelectField = (field: 'version' | 'binding', values: readonly string[]): ReactNode => (
    <Field label={t(field)}>
      <Select
        value={value[field] ?? ''}
        options={['', ...values].map((option) => ({ value: option, label: option || t('fromCard') }))}
        onValue={(selectedValue) => onValue({ ...value, [field]: selectedValue || undefined })}
      />
    </Field>
  )
  return (
    <>
      <Field label={t('endpoint')}>
        <TextInput
          name="endpoint"
          value={value.endpoint ?? ''}
          placeholder={t('fromCard')}
          onValue={(endpoint) => onValue({ ...value, endpoint })}
        />
      </Field>
      <div className="columns">
        {renderSelectField('version', versions)}
        {renderSelectField('binding', bindings)}
      </div>
      <div className="columns">
        <Field label={t('tenant')}>
          <TextInput
            value={value.tenant ?? ''}
            placeholder={t('fromCard')}
            onValue={(tenant) => onValue({ ...value, tenant })}
          />
        </Field>
        <Field label={t('idleSeconds')}>
          <TextInput
            type="number"
            min={1}
            max={86_400}
            value={value.idleSeconds ?? ''}
            placeholder={t('fromSettings')}
            onValue={(text) => onValue({ ...value, idleSeconds: Number(text) || undefined })}
          />
        </Field>
      </div>
      <Field label={t('extensions')} hint={t('extensionsHint')}>
        <TextArea
          mono
          value={value.extensions?.join('\n') ?? ''}
          onValue={(text) => onValue({ ...value, extensions: text.split('\n') })}
        />
      </Field>
    </>
  )
}
