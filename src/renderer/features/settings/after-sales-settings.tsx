import { FilePlus } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button, Field, Notice } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { DirectoryPicker, PathInput } from '../../widgets/path-picker/path-picker'
import { useAfterSalesText } from './after-sales-messages'
import { useSettingsText } from './messages'
import { useSetting, useSettingsDraft } from './settings-draft'

const extensionsBySetting = {
  afterSalesOrdersFile: ['.csv', '.tsv', '.txt', '.json'],
  afterSalesPolicyFile: ['.json'],
}

function FileSetting({ name }: { name: keyof typeof extensionsBySetting }): ReactNode {
  const t = useAfterSalesText()
  const settingsText = useSettingsText()
  const { updateSettings } = useSettingsDraft()
  const value = useSetting(name)
  const variable = useHostStore((host) => host.fromEnvironment[name])
  return (
    <Field label={t(name)} hint={variable ? settingsText('fromEnvironment', { variable }) : t(`${name}Hint`)}>
      <PathInput
        value={value}
        placeholder={t('builtIn')}
        extensions={extensionsBySetting[name]}
        disabled={!!variable}
        onValue={(path) => updateSettings({ [name]: path })}
      />
    </Field>
  )
}

export function AfterSalesSettings(): ReactNode {
  const t = useAfterSalesText()
  const { updateSettings } = useSettingsDraft()
  const hasVariable = useHostStore(
    ({ fromEnvironment }) => !!(fromEnvironment.afterSalesOrdersFile ?? fromEnvironment.afterSalesPolicyFile),
  )
  const [isPickerOpen, setPickerOpen] = useState(false)
  const [hasSavedSamples, setSavedSamples] = useState(false)
  async function saveSamples(directory: string): Promise<void> {
    const { ordersFile, policyFile } = await callHost('afterSales.saveSamples', { directory })
    updateSettings({ afterSalesOrdersFile: ordersFile, afterSalesPolicyFile: policyFile })
    setSavedSamples(true)
  }
  return (
    <>
      <FileSetting name="afterSalesOrdersFile" />
      <FileSetting name="afterSalesPolicyFile" />
      <div>
        <Button icon={FilePlus} disabled={hasVariable} onClick={() => setPickerOpen(true)}>
          {t('saveSamples')}
        </Button>
      </div>
      {hasSavedSamples && <Notice tone="success">{t('samplesSaved')}</Notice>}
      {isPickerOpen && <DirectoryPicker onSelect={saveSamples} onClose={() => setPickerOpen(false)} />}
    </>
  )
}
