// A browser's own file dialog does not give a path, so these dialogs list the host's directories.
import { ArrowUp, File, Folder } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { CallResult } from '../../../core/host-api/socket'
import {
  Button,
  Dialog,
  Field,
  FormDialog,
  IconButton,
  ListRow,
  ProblemNotice,
  TextInput,
  useAsyncAction,
} from '../../components'
import { callHost } from '../../host-client/host'
import { usePathPickerText } from './messages'
import './path-picker.css'

interface PickerProps {
  onSelect(path: string): void | Promise<void>
  onClose(): void
}

interface DirectoryBrowserProps {
  /** The text of the path field, which is undefined until the first listing arrives. */
  path: string | undefined
  onPath(path: string): void
  /** Lists the files that have one of these extensions, such as `.csv`. */
  extensions?: string[]
  onFile?(path: string): void
}

function DirectoryBrowser({ path, onPath, extensions, onFile }: DirectoryBrowserProps): ReactNode {
  const t = usePathPickerText()
  const [listing, setListing] = useState<CallResult<'directories.list'>>()
  const { problem, start } = useAsyncAction()
  useEffect(() => {
    callHost('directories.list', { extensions }).then(setListing, () => onPath(''))
  }, [extensions, onPath])
  const shownPath = path ?? listing?.path
  const navigateTo = (targetPath: string | undefined): void =>
    start(async () => {
      const targetListing = await callHost('directories.list', { path: targetPath, extensions })
      setListing(targetListing)
      onPath(targetListing.path)
    })
  const hasExtension = extensions?.some((extension) => shownPath?.toLowerCase().endsWith(extension))
  const submitPath = (): void => (shownPath && hasExtension ? onFile?.(shownPath) : navigateTo(shownPath))
  const emptyText = extensions ? t('noFiles', { extensions: extensions.join(' ') }) : t('noSubdirectories')
  return (
    <>
      <Field label={t('path')} hint={t('pathHint')}>
        <div className="row">
          <TextInput value={shownPath ?? ''} required onValue={onPath} onSubmit={submitPath} />
          <IconButton
            icon={ArrowUp}
            label={t('up')}
            disabled={!listing?.parent}
            onClick={() => navigateTo(listing?.parent)}
          />
        </div>
      </Field>
      <ProblemNotice problem={problem} />
      <ul className="list directory-listing" key={listing?.path}>
        {listing?.directories.map((entry) => (
          <ListRow key={entry.path} icon={Folder} title={entry.name} onClick={() => navigateTo(entry.path)} />
        ))}
        {listing?.files.map((entry) => (
          <ListRow key={entry.path} icon={File} title={entry.name} onClick={() => onFile?.(entry.path)} />
        ))}
        {listing?.directories.length === 0 && listing.files.length === 0 && (
          <li className="empty muted">{emptyText}</li>
        )}
      </ul>
    </>
  )
}

/** If `onSelect` rejects, the dialog stays open and shows the problem. */
export function DirectoryPicker({ onSelect, onClose }: PickerProps): ReactNode {
  const t = usePathPickerText()
  const [path, setPath] = useState<string>()
  const selectDirectory = async (): Promise<void> => onSelect((await callHost('directories.list', { path })).path)
  return (
    <FormDialog title={t('chooseDirectory')} action={t('choose')} onSubmit={selectDirectory} onClose={onClose}>
      <DirectoryBrowser path={path} onPath={setPath} />
    </FormDialog>
  )
}

function FilePicker({ extensions, onSelect, onClose }: PickerProps & { extensions: string[] }): ReactNode {
  const t = usePathPickerText()
  const [path, setPath] = useState<string>()
  function selectFile(filePath: string): void {
    void onSelect(filePath)
    onClose()
  }
  return (
    <Dialog title={t('chooseFile')} onClose={onClose} footer={<Button onClick={onClose}>{t('cancel')}</Button>}>
      <DirectoryBrowser path={path} onPath={setPath} extensions={extensions} onFile={selectFile} />
    </Dialog>
  )
}

interface PathInputProps {
  value: string
  onValue(path: string): void
  /** Selects a file with one of these extensions. Without it, the path is a directory's. Its identity must be stable. */
  extensions?: string[]
  placeholder?: string
  required?: boolean
  disabled?: boolean
}

/** A text field for a path, with a button that opens a picker. */
export function PathInput({ extensions, ...inputProps }: PathInputProps): ReactNode {
  const t = usePathPickerText()
  const [isPickerOpen, setPickerOpen] = useState(false)
  const pickerProps = { onSelect: inputProps.onValue, onClose: () => setPickerOpen(false) }
  const picker = extensions ? (
    <FilePicker extensions={extensions} {...pickerProps} />
  ) : (
    <DirectoryPicker {...pickerProps} />
  )
  return (
    <div className="row">
      <TextInput {...inputProps} />
      <Button disabled={inputProps.disabled} onClick={() => setPickerOpen(true)}>
        {t('browse')}
      </Button>
      {isPickerOpen && picker}
    </div>
  )
}
