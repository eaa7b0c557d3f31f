import { Cpu, FolderOpen, HardDrive, Network, Telescope } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { CopyButton, Field, FormDialog, Tabs, TextInput } from '../../components'
import { useHostStore } from '../../host-client/host'
import { createSettingsDraftStore, SettingsDraftContext, timeoutSettingNames } from './settings-draft'
import { KeySetting, ProxySetting, SecondsSetting, SwitchSetting, TextSetting } from './fields'
import { AfterSalesSettings } from './after-sales-settings'
import { DirectoriesSetting } from './directory-fields'
import { ModelSettings } from './model-settings'
import { useSettingsText } from './messages'
import { useStorageText } from './storage-messages'
import { StorageSettings } from './storage-settings'
import './settings.css'

export const openSettings = (): void => openDialog(<SettingsDialog onClose={closeDialog} />)

export function SettingsDialog({ onClose }: { onClose(): void }): ReactNode {
  const [draft] = useState(createSettingsDraftStore)
  const t = useSettingsText()
  const storageLabel = useStorageText()('storage')
  const dataDir = useHostStore((host) => host.dataDir)
  const version = useHostStore((host) => host.version)
  const researchTab = (
    <>
      <KeySetting service="search" required />
      <TextSetting name="searchBaseUrl" placeholder="https://api.tavily.com" />
      <DirectoriesSetting name="libraryFolders" />
    </>
  )
  const networkTab = (
    <>
      <div className="columns">
        {timeoutSettingNames.map((name) => (
          <SecondsSetting key={name} name={name} />
        ))}
      </div>
      <ProxySetting />
      <TextSetting name="caFile" hint={t('caFileHint')} />
      <TextSetting name="afterSalesUrl" hint={t('afterSalesUrlHint')} />
      <SwitchSetting name="pushBeyondLoopback" />
    </>
  )
  const filesTab = (
    <>
      <DirectoriesSetting name="lessonFolders" />
      <Field label={t('dataDir')} hint={t('dataDirHint')}>
        <div className="row">
          <TextInput readOnly value={dataDir} />
          <CopyButton text={dataDir} />
        </div>
      </Field>
      <AfterSalesSettings />
    </>
  )
  return (
    <SettingsDraftContext value={draft}>
      <FormDialog
        className="settings"
        title={t('title')}
        action={t('save')}
        onSubmit={draft.saveDraft}
        onClose={onClose}
      >
        <Tabs
          label={t('sections')}
          actions={<span className="field-hint">{t('version', { version })}</span>}
          tabs={[
            { value: 'model', label: t('model'), icon: Cpu, content: <ModelSettings /> },
            { value: 'research', label: t('research'), icon: Telescope, content: researchTab },
            { value: 'network', label: t('network'), icon: Network, content: networkTab },
            { value: 'files', label: t('files'), icon: FolderOpen, content: filesTab },
            { value: 'storage', label: storageLabel, icon: HardDrive, content: <StorageSettings /> },
          ]}
        />
      </FormDialog>
    </SettingsDraftContext>
  )
}
