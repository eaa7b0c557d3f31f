import { FlaskConical } from 'lucide-react'
import { useRef, useState, type ReactNode } from 'react'
import { useStore } from 'zustand'
import type { ServiceTestResult } from '../../../core/host-api/contract'
import type { Settings } from '../../../core/host-api/settings'
import {
  Button,
  Field,
  Notice,
  ProblemNotice,
  Switch,
  TextInput,
  showErrorToast,
  useAsyncAction,
} from '../../components'
import { useComponentText } from '../../components/messages'
import { callHost, useHostStore } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { useSetting, useSettingsDraft, type timeoutSettingNames } from './settings-draft'
import { useSettingsText } from './messages'

type SettingNameOfType<Type> = { [Name in keyof Settings]: Settings[Name] extends Type ? Name : never }[keyof Settings]
type Service = 'model' | 'search'

interface TextSettingProps {
  name: Exclude<SettingNameOfType<string>, 'provider' | `afterSales${string}File`>
  hint?: string
  placeholder?: string
}

export function TextSetting({ name, hint, placeholder }: TextSettingProps): ReactNode {
  const t = useSettingsText()
  const { updateSettings } = useSettingsDraft()
  const value = useSetting(name)
  const variable = useHostStore((host) => host.fromEnvironment[name])
  return (
    <Field label={t(name === 'model' ? 'modelName' : name)} hint={variable ? t('fromEnvironment', { variable }) : hint}>
      <TextInput
        value={value}
        placeholder={placeholder}
        disabled={!!variable}
        onValue={(text) => updateSettings({ [name]: text })}
      />
    </Field>
  )
}

export function SecondsSetting({ name }: { name: (typeof timeoutSettingNames)[number] }): ReactNode {
  const t = useSettingsText()
  const { updateSettings } = useSettingsDraft()
  const value = useSetting(name)
  return (
    <Field label={t(name)} hint={t(`${name}Hint`)}>
      <TextInput
        inputMode="decimal"
        defaultValue={value || ''}
        onValue={(text) => updateSettings({ [name]: Number(text) })}
      />
    </Field>
  )
}

export function SwitchSetting({ name }: { name: SettingNameOfType<boolean> }): ReactNode {
  const t = useSettingsText()
  const { updateSettings } = useSettingsDraft()
  const checked = useSetting(name)
  return (
    <Switch
      label={t(name)}
      hint={t(`${name}Hint`)}
      checked={checked}
      onValue={(isChecked) => updateSettings({ [name]: isChecked })}
    />
  )
}

export function ProxySetting(): ReactNode {
  const t = useSettingsText()
  const hasCredentials = useSetting('proxyUrl').includes('@')
  const hasKeychain = useHostStore((host) => host.keys.keychain)
  const hint = hasCredentials ? t('proxyPasswordHint') : t('proxyUrlHint')
  return (
    <>
      <TextSetting name="proxyUrl" hint={hint} placeholder={t('proxyUrlPlaceholder')} />
      {hasCredentials && !hasKeychain && <SwitchSetting name="rememberKeys" />}
    </>
  )
}

const keyVariables = { model: 'LLM_API_KEY', search: 'TAVILY_API_KEY' }

/** The key field and its test button. The host never sends a saved key to the window. */
export function KeySetting({ service, required }: { service: Service; required: boolean }): ReactNode {
  const t = useSettingsText()
  const localize = useLocalize()
  const componentText = useComponentText()
  const name = `${service}Key` as const
  const draft = useSettingsDraft()
  const draftKey = useStore(draft, (state) => state[name])
  const { set, fromEnvironment } = useHostStore((host) => host.keys[service])
  const keychain = useHostStore((host) => host.keys.keychain)
  const savedUrl = useHostStore((host) => host.settings[`${service}BaseUrl`])
  const hasSavedKey = useSetting(`${service}BaseUrl`) === savedUrl && set && draftKey !== null
  const { busy, problem, start } = useAsyncAction()
  const [result, setResult] = useState<ServiceTestResult>()
  const isStoppedRef = useRef(false)
  // The test result is hidden after an edit, because it applies only to the saved settings.
  const hasUnsavedChanges = useStore(draft, ({ settings, ...keys }) => Object.keys({ ...settings, ...keys }).length > 0)

  async function testService(): Promise<void> {
    isStoppedRef.current = false
    setResult(undefined)
    await draft.saveDraft()
    if (isStoppedRef.current) return
    const testResult = await callHost('settings.test', { service })
    if (!isStoppedRef.current) setResult(testResult)
  }

  function stopTest(): void {
    isStoppedRef.current = true
    callHost('settings.cancelTest', { service }).catch(showErrorToast)
  }

  const hint = fromEnvironment
    ? t('fromEnvironment', { variable: keyVariables[service] })
    : `${t(`${name}Hint`)} ${keychain ? t('keychain') : ''}`
  return (
    <>
      <Field label={t(name)} hint={hint}>
        <div className="row">
          <TextInput
            type="password"
            autoComplete="new-password"
            disabled={fromEnvironment}
            value={draftKey ?? ''}
            placeholder={
              fromEnvironment ? '••••••••' : t(hasSavedKey ? 'keySaved' : required ? 'keyNeeded' : 'keyOptional')
            }
            onValue={(key) => draft.setKey(name, key || undefined)}
          />
          {hasSavedKey && !fromEnvironment && (
            <Button onClick={() => draft.setKey(name, null)}>{t('forgetKey')}</Button>
          )}
          <Button icon={FlaskConical} busy={busy} onClick={() => start(testService)}>
            {t('test')}
          </Button>
          {busy && <Button onClick={stopTest}>{componentText('stop')}</Button>}
        </div>
      </Field>
      <ProblemNotice problem={problem} />
      {result && !hasUnsavedChanges && <Notice tone={result.ok ? 'success' : 'danger'}>{localize(result.text)}</Notice>}
      {!keychain && !fromEnvironment && <SwitchSetting name="rememberKeys" />}
    </>
  )
}
