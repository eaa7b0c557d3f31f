import { useState, type ReactNode } from 'react'
import type { Language } from '../../../core/common/localized-text'
import { Field, FormDialog, saveFile, Select, Switch } from '../../components'
import { callHost, useHostStore } from '../../host-client/host'
import { getCurrentLanguage } from '../../i18n/i18n'
import { closeDialog } from '../../state/workspace/dialogs'
import { getExportMaskOptions, showMaskedCount } from '../../widgets/export-masking/export-masking'
import { useTransferText } from './transfer-messages'

const languageOptions = [
  { value: 'en', label: 'English' },
  { value: 'zh', label: '简体中文' },
] as const

export function HandoutDialog({ lessonId }: { lessonId: string }): ReactNode {
  const t = useTransferText()
  const [language, setLanguage] = useState<Language>(getCurrentLanguage)
  const [includesExplanations, setIncludesExplanations] = useState(true)
  async function saveHandout(): Promise<void> {
    const [{ writeHandout }, { bundle, maskedCount }] = await Promise.all([
      import('./handout/write-handout'),
      callHost('lessons.export', { id: lessonId, ...getExportMaskOptions() }),
    ])
    const agents = useHostStore.getState().agents
    const html = writeHandout(bundle, { language, includesExplanations, agents })
    saveFile(`${bundle.id}.${language}.html`, html, 'text/html')
    showMaskedCount(maskedCount)
  }
  return (
    <FormDialog
      size="small"
      title={t('handoutTitle')}
      description={t('handoutHint')}
      action={t('save')}
      onSubmit={saveHandout}
      onClose={closeDialog}
    >
      <Field label={t('language')}>
        <Select<Language> value={language} options={languageOptions} onValue={setLanguage} />
      </Field>
      <Switch
        label={t('explanations')}
        hint={t('explanationsHint')}
        checked={includesExplanations}
        onValue={setIncludesExplanations}
      />
    </FormDialog>
  )
}
