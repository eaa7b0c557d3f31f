import { Trash } from 'lucide-react'
import { useEffect, useState, type ReactNode } from 'react'
import type { CallResult } from '../../../core/host-api/socket'
import { Button, confirmAction, Field, formatBytes, Notice, ProblemNotice, TextInput } from '../../components'
import { showErrorToast, useAsyncAction } from '../../components'
import { callHost } from '../../host-client/host'
import { getCurrentLocale } from '../../i18n/i18n'
import { IndexingStatus } from '../../widgets/history-indexing/indexing-status'
import { useStorageText } from './storage-messages'

const DEFAULT_AGE_DAYS = 30

/** Returns the local date `dayCount` days ago, in the format of a date input. */
function getPastDate(dayCount: number): string {
  const date = new Date()
  date.setDate(date.getDate() - dayCount)
  // The Swedish locale writes a date as ISO 8601 does.
  return date.toLocaleDateString('sv-SE')
}

/** Asks for confirmation, and returns the text that reports the result, or undefined if the user declines. */
async function deleteOldData(before: Date): Promise<string | undefined> {
  const t = useStorageText.translate
  const formatCounts = (traceCount: number, taskCount: number): Record<string, string> => ({
    traces: t('traceCount', { count: traceCount }),
    tasks: t('taskCount', { count: taskCount }),
  })
  const date = before.toLocaleDateString(getCurrentLocale(), { dateStyle: 'long' })
  const { traceIds, keptTraceCount, taskCount } = await callHost('storage.countOld', { before: before.getTime() })
  const keptText = keptTraceCount > 0 ? ` ${t('kept', { count: keptTraceCount })}` : ''
  if (traceIds.length + taskCount === 0) return t('nothingToDelete', { date }) + keptText
  const isConfirmed = await confirmAction({
    title: t('confirmTitle', formatCounts(traceIds.length, taskCount)),
    description: t('confirmDescription', { date }) + keptText,
    action: t('delete'),
  })
  if (!isConfirmed) return undefined
  const deleted = await callHost('storage.deleteOld', { before: before.getTime(), traceIds })
  return t('deleted', formatCounts(deleted.traceCount, deleted.taskCount))
}

function StorageUsage({ usage }: { usage?: CallResult<'storage.usage'> }): ReactNode {
  const t = useStorageText()
  return (
    <fieldset className="field">
      <legend className="field-label">{t('spaceUsed')}</legend>
      <dl className="facts storage-usage" aria-busy={!usage}>
        <dt>{t('traces')}</dt>
        <dd>{usage ? `${formatBytes(usage.traceBytes)} · ${t('traceCount', { count: usage.traceCount })}` : '…'}</dd>
        <dt>{t('tasks')}</dt>
        <dd>{usage ? formatBytes(usage.taskBytes) : '…'}</dd>
        <dt>{t('index')}</dt>
        <dd>{usage ? formatBytes(usage.indexBytes) : '…'}</dd>
      </dl>
    </fieldset>
  )
}

export function StorageSettings(): ReactNode {
  const t = useStorageText()
  const [usage, setUsage] = useState<CallResult<'storage.usage'>>()
  const [today] = useState(() => getPastDate(0))
  const [date, setDate] = useState(() => getPastDate(DEFAULT_AGE_DAYS))
  const [resultText, setResultText] = useState<string>()
  const { busy, problem, start } = useAsyncAction()
  useEffect(() => void callHost('storage.usage', {}).then(setUsage, showErrorToast), [])
  // Without a zone, a date with a time is local. An incomplete date is invalid, and so fails the comparison.
  const before = new Date(`${date}T00:00`)
  const isDateValid = before <= new Date(`${today}T00:00`)

  function startDeletion(): void {
    if (busy || !isDateValid) return
    setResultText(undefined)
    start(async () => {
      const text = await deleteOldData(before)
      setUsage(await callHost('storage.usage', {}))
      setResultText(text)
    })
  }

  return (
    <>
      <StorageUsage usage={usage} />
      <Field label={t('deleteBefore')} hint={t('deleteHint')} error={isDateValid ? undefined : t('invalidDate')}>
        <div className="row storage-deletion">
          {/* `form` detaches the input from the dialog's form, so an incomplete date does not prevent saving. */}
          <TextInput type="date" form="none" max={today} value={date} onValue={setDate} onSubmit={startDeletion} />
          <Button icon={Trash} busy={busy} disabled={!isDateValid} onClick={startDeletion}>
            {t('review')}
          </Button>
        </div>
      </Field>
      {busy && <IndexingStatus />}
      <ProblemNotice problem={problem} />
      {resultText && <Notice>{resultText}</Notice>}
    </>
  )
}
