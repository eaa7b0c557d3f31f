import { Bot, FileUp } from 'lucide-react'
import { useState, type ReactNode } from 'react'
import { Button, Dialog, Field, ProblemNotice, TextInput } from '../../components'
import { pickFiles } from '../../components/pick-files'
import { useFileDrop } from '../../components/use-file-drop'
import { useHostStore } from '../../host-client/host'
import type { RegistryBrowserProps } from '../../state/workspace/agent-source'
import { useDraft } from '../../state/drafts/draft-store'
import { useRegistryText } from './messages'
import { RegistryResults } from './registry-results'
import { useRegistryListing } from './use-registry-listing'
import './registry-browser.css'

/** User info or a query can contain a secret, which must not be stored as a draft. */
const mayContainSecret = (url: string): boolean => /[@?]|\/\/[^/]*:\d*[^\d/]/.test(url)

export function RegistryBrowserDialog({ onSelect, onClose }: RegistryBrowserProps): ReactNode {
  const t = useRegistryText()
  const ownListUrl = useHostStore(({ agentListUrl }) => agentListUrl)
  const [form, setForm] = useDraft(['app', 'registry-browser', 'form'], { url: '', namespace: '', user: '' })
  const [secretUrl, setSecretUrl] = useState<string>()
  const [password, setPassword] = useState('')
  const { listing, isBusy, problem, listRegistry, listFile, selectAgent, stopWaiting } = useRegistryListing(onSelect)
  const { namespace, user } = form
  const url = secretUrl ?? form.url
  const credential = user ? { login: { user, password } } : { token: password.trim() }
  useFileDrop((file) => void listFile(file))

  function handleUrlChange(newUrl: string): void {
    const isSecret = mayContainSecret(newUrl)
    setSecretUrl(isSecret ? newUrl : undefined)
    setForm({ ...form, url: isSecret ? '' : newUrl })
  }

  const openListFile = (): void => pickFiles(([file]) => file && void listFile(file), { accept: '.json' })
  const footer = (
    <>
      <div className="row grow">
        <Button variant="ghost" icon={Bot} onClick={() => listRegistry({ url: ownListUrl ?? '' })}>
          {t('ownList')}
        </Button>
        <Button variant="ghost" icon={FileUp} onClick={openListFile}>
          {t('openFile')}
        </Button>
      </div>
      {isBusy && <Button onClick={stopWaiting}>{t('stop')}</Button>}
      <Button type="submit" variant="primary" busy={isBusy}>
        {t('list')}
      </Button>
    </>
  )
  return (
    <Dialog
      className="registry-browser"
      size="large"
      title={t('title')}
      description={t('description')}
      footer={footer}
      onClose={onClose}
      onSubmit={() => listRegistry({ url: url.trim(), namespace, ...credential })}
    >
      <Field label={t('address')}>
        <TextInput required value={url} placeholder="localhost:8848" onValue={handleUrlChange} />
      </Field>
      <div className="registry-options">
        <Field label={t('namespace')}>
          <TextInput
            value={namespace}
            placeholder="public"
            onValue={(value) => setForm({ ...form, namespace: value })}
          />
        </Field>
        <Field label={t('user')}>
          <TextInput value={user} placeholder={t('optional')} onValue={(value) => setForm({ ...form, user: value })} />
        </Field>
        <Field label={t('password')}>
          <TextInput type="password" value={password} placeholder={t('passwordHint')} onValue={setPassword} />
        </Field>
      </div>
      <ProblemNotice problem={problem} />
      {listing && <RegistryResults listing={listing} onSelect={selectAgent} />}
    </Dialog>
  )
}
