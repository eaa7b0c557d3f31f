import { Folder, FolderPlus, X } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button, IconButton } from '../../components'
import { DirectoryPicker } from '../../widgets/path-picker/path-picker'
import { useSetting, useSettingsDraft } from './settings-draft'
import { useSettingsText } from './messages'

export function DirectoriesSetting({ name }: { name: 'libraryFolders' | 'lessonFolders' }): ReactNode {
  const t = useSettingsText()
  const { updateSettings } = useSettingsDraft()
  const directories = useSetting(name)
  const [isPickerOpen, setPickerOpen] = useState(false)
  const getDirectoriesExcept = (path: string): string[] => directories.filter((directory) => directory !== path)
  return (
    <fieldset className="field directory-setting">
      <legend className="field-label">{t(name)}</legend>
      <div className="field-hint">{t(`${name}Hint`)}</div>
      {directories.map((directory) => (
        <div key={directory} className="row directory-row">
          <Folder />
          <span className="grow truncate" title={directory}>
            {directory}
          </span>
          <IconButton
            size="small"
            icon={X}
            label={t('removeDirectory', { directory })}
            onClick={() => updateSettings({ [name]: getDirectoriesExcept(directory) })}
          />
        </div>
      ))}
      <Button icon={FolderPlus} onClick={() => setPickerOpen(true)}>
        {t('addDirectory')}
      </Button>
      {isPickerOpen && (
        <DirectoryPicker
          onSelect={(path) => updateSettings({ [name]: [...getDirectoriesExcept(path), path] })}
          onClose={() => setPickerOpen(false)}
        />
      )}
    </fieldset>
  )
}
