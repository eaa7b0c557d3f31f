import { Ear, EarOff, X } from 'lucide-react'
import type { ReactNode } from 'react'
import type { TapEntry } from '../../../core/host-api/contract'
import { Button, CopyButton, Disclosure, IconButton, showErrorToast, Switch, useAsyncAction } from '../../components'
import { callHost } from '../../host-client/host'
import { revealStoredTrace } from '../../state/history/stored-traces'
import { closeDialog } from '../../state/workspace/dialogs'
import { FaultSwitchList } from '../../widgets/faults/fault-switches'
import { useFaultText } from '../../widgets/faults/messages'
import { useTapText } from './messages'
import { forgetTap, restartTap, type SavedTap } from './tap-actions'

export function RunningTapRow({
  tap: { id, url, target, traceId, faults, hasBreakpoint },
}: {
  tap: TapEntry
}): ReactNode {
  const t = useTapText()
  const faultText = useFaultText()
  return (
    <li className="tap-row">
      <div className="row">
        <Ear />
        <span className="grow">
          <span className="row">
            <code>{url}</code>
            <CopyButton text={url} label={t('copyAddress')} />
          </span>
          <span className="muted">{t('forwardsTo', { target })}</span>
        </span>
        <Button size="small" onClick={() => revealStoredTrace(traceId).then(closeDialog, showErrorToast)}>
          {t('watch')}
        </Button>
        <Button size="small" onClick={() => callHost('taps.stop', { id }).catch(showErrorToast)}>
          {t('stop')}
        </Button>
      </div>
      <Switch
        label={t('breakpoint')}
        hint={t('breakpointHint')}
        checked={hasBreakpoint}
        onValue={(isChecked) => callHost('taps.setBreakpoint', { id, hasBreakpoint: isChecked }).catch(showErrorToast)}
      />
      <Disclosure title={t('faults')} note={faults.map((fault) => faultText(fault)).join(' · ') || t('noFaults')}>
        <p className="muted">{t('faultsHint')}</p>
        <FaultSwitchList
          enabledFaults={faults}
          onChange={(changedFaults) => callHost('taps.setFaults', { id, faults: changedFaults })}
        />
      </Disclosure>
    </li>
  )
}

export function StoppedTapRow({ tap }: { tap: SavedTap }): ReactNode {
  const t = useTapText()
  const { busy, start } = useAsyncAction()
  return (
    <li className="tap-row" data-stopped>
      <div className="row">
        <EarOff />
        <span className="grow">
          <span className="row">{t('stoppedAt', { url: tap.url })}</span>
          <span className="muted">{t('forwardsTo', { target: tap.target })}</span>
        </span>
        <Button size="small" busy={busy} onClick={() => start(() => restartTap(tap).catch(showErrorToast))}>
          {t('startAgain')}
        </Button>
        <IconButton size="small" icon={X} label={t('forget')} onClick={() => forgetTap(tap)} />
      </div>
    </li>
  )
}
