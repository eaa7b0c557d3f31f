import { useEffect, useState, type ReactNode } from 'react'
import { DEFAULT_REQUESTS_PER_MINUTE, type NetworkAddress } from '../../../core/host-api/sharing'
import { Button, Dialog, Field, Notice, ProblemNotice, Select, TextInput } from '../../components'
import { showErrorToast, useAsyncAction } from '../../components'
import { useComponentText } from '../../components/messages'
import { callHost } from '../../host-client/host'
import { useDraft } from '../../state/drafts/draft-store'
import { closeDialog } from '../../state/workspace/dialogs'
import { AgentChoices } from './agent-choices'
import { useSharingText } from './messages'
import { NamesField, namesDraftKey } from './names-field'

function ExposureNotice({ isPublic }: { isPublic: boolean }): ReactNode {
  const t = useSharingText()
  return (
    <Notice tone="warning" title={t('exposureTitle')}>
      <ul className="sharing-exposure">
        <li>{t('exposureCredit')}</li>
        <li>{t('exposureData')}</li>
        <li>{t('exposureNetwork')}</li>
        {isPublic && <li>{t('exposurePublic')}</li>}
      </ul>
    </Notice>
  )
}

export function SetupDialog({ agentId }: { agentId?: string }): ReactNode {
  const t = useSharingText()
  const componentText = useComponentText()
  const { busy, problem, start } = useAsyncAction()
  const [names, setNames] = useDraft(namesDraftKey, '')
  const [rateLimit, setRateLimit] = useDraft(['app', 'sharing', 'rate-limit'], String(DEFAULT_REQUESTS_PER_MINUTE))
  const [agentIds, setAgentIds] = useState(agentId ? [agentId] : [])
  const [addresses, setAddresses] = useState<NetworkAddress[]>([])
  const [chosenAddress, setChosenAddress] = useState<string>()
  useEffect(() => void callHost('sharing.listAddresses', {}).then(setAddresses, showErrorToast), [])

  const network = addresses.find(({ address }) => address === chosenAddress) ?? addresses[0]
  const address = network?.address ?? ''
  const networkOptions = addresses.map((entry) => ({
    value: entry.address,
    label: t(`address-${entry.scope}`, { ...entry }),
  }))
  const startSharing = (): Promise<void> =>
    callHost('sharing.start', { address, agentIds, names, requestsPerMinute: Number(rateLimit) })
  const footer = (
    <>
      <ProblemNotice problem={problem} />
      <Button onClick={closeDialog}>{componentText('cancel')}</Button>
      <Button variant="primary" type="submit" busy={busy} disabled={!network}>
        {t('start')}
      </Button>
    </>
  )
  return (
    <Dialog
      size="large"
      title={t('share')}
      description={t('shareHint')}
      footer={footer}
      onClose={closeDialog}
      onSubmit={() => start(startSharing)}
    >
      <div className="sharing-setup">
        <div className="stack">
          <div className="field">
            <span className="field-label">{t('agents')}</span>
            <AgentChoices agentIds={agentIds} onChange={setAgentIds} />
          </div>
          <Field label={t('network')}>
            <Select value={address} options={networkOptions} onValue={setChosenAddress} />
          </Field>
          <Field label={t('rateLimit')}>
            <TextInput inputMode="numeric" value={rateLimit} onValue={setRateLimit} />
          </Field>
        </div>
        <NamesField rows={10} value={names} onValue={setNames} />
      </div>
      <ExposureNotice isPublic={network?.scope === 'public'} />
    </Dialog>
  )
}
