import { useState, type ReactNode } from 'react'
import {
  DEFAULT_REDIRECT_URI,
  listProviderUrls,
  providerUrlFields,
  signInFlows,
  type SignInConfig,
  type SignInFlow,
  type SignInOption,
} from '../../../core/host-api/sign-in'
import { Disclosure, Field, Select, TextInput } from '../../components'
import { useSignInText } from './messages'

interface SignInFormProps {
  config: SignInConfig
  onConfig(config: SignInConfig): void
  /** The providers and flows in the agent's card. */
  options: SignInOption[]
  hasSavedSecret: boolean
}

function listProviderHosts(option: SignInOption): string {
  const hosts = listProviderUrls(option).flatMap(({ host }) => host || [])
  return [...new Set(hosts)].join(', ')
}

const isSameOption = (a: SignInOption, b: SignInOption): boolean =>
  a.flow === b.flow && providerUrlFields.every((field) => (a[field] ?? '') === (b[field] ?? ''))

/** Lists the card's options, and each flow for a provider that is entered by hand if the card has none for it. */
function MethodField({ config, onConfig, options }: SignInFormProps): ReactNode {
  const t = useSignInText()
  const { clientId, clientSecret, redirectUri } = config
  const isCustom = !options.some((option) => isSameOption(option, config))
  const choices = isCustom ? [...options, ...signInFlows.map((flow): SignInOption => ({ ...config, flow }))] : options
  const formatFlow = (flow: SignInFlow, hosts: string): string => (hosts ? `${t(flow)} · ${hosts}` : t(flow))
  function selectChoice(index: string): void {
    const choice = choices[Number(index)]
    if (choice) onConfig({ clientId, clientSecret, redirectUri, ...choice })
  }
  return (
    <Field label={t('method')} hint={t(`${config.flow}Hint`)}>
      <Select
        value={String(choices.findIndex((choice) => isSameOption(choice, config)))}
        options={choices.map((choice, index) => ({
          value: String(index),
          label: formatFlow(choice.flow, listProviderHosts(choice)),
        }))}
        onValue={selectChoice}
      />
    </Field>
  )
}

export function SignInForm(props: SignInFormProps): ReactNode {
  const { config, onConfig, hasSavedSecret } = props
  const t = useSignInText()
  const [isProviderOpen, setProviderOpen] = useState(!listProviderHosts(config))
  const bindField = (field: Exclude<keyof SignInConfig, 'flow'>): { value: string; onValue(text: string): void } => ({
    value: config[field] ?? '',
    onValue: (text) => onConfig({ ...config, [field]: text }),
  })
  const keepsSecret = hasSavedSecret && config.clientSecret === undefined
  return (
    <>
      <MethodField {...props} />
      <div className="sign-in-columns">
        <Field label={t('clientId')} hint={t('clientIdHint')}>
          <TextInput required autoFocus {...bindField('clientId')} />
        </Field>
        <Field label={t('clientSecret')} hint={t('clientSecretHint')}>
          <TextInput
            type="password"
            autoComplete="new-password"
            placeholder={keepsSecret ? t('secretSaved') : undefined}
            {...bindField('clientSecret')}
          />
        </Field>
      </div>
      <Field label={t('scope')}>
        <TextInput {...bindField('scope')} />
      </Field>
      {config.flow === 'browser' && (
        <Field label={t('redirectUri')} hint={t('redirectUriHint')}>
          <TextInput placeholder={DEFAULT_REDIRECT_URI} {...bindField('redirectUri')} />
        </Field>
      )}
      <Disclosure title={t('provider')} note={listProviderHosts(config)} open={isProviderOpen} onOpen={setProviderOpen}>
        <p className="field-hint">{t('providerHint')}</p>
        {providerUrlFields.map((field) => (
          <Field key={field} label={t(field)}>
            <TextInput {...bindField(field)} />
          </Field>
        ))}
      </Disclosure>
    </>
  )
}
