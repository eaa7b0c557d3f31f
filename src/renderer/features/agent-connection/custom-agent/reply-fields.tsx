import type { ReactNode } from 'react'
import type { ScriptedReply } from '../../../../core/host-api/custom-agent'
import { Field, TextArea, TextInput } from '../../../components'
import { useCustomAgentText } from './messages'

const placeholder = '{{answer}}'

export function ReplyFields({
  value,
  onValue,
}: {
  value: ScriptedReply
  onValue(reply: ScriptedReply): void
}): ReactNode {
  const t = useCustomAgentText()
  const hasQuestion = !!value.question?.trim()
  return (
    <>
      <div className="columns">
        <Field label={t('keywords')} hint={t('keywordsHint')}>
          <TextInput
            value={value.keywords}
            placeholder={t('keywordsExample')}
            onValue={(keywords) => onValue({ ...value, keywords })}
          />
        </Field>
        <Field label={t('question')} hint={t('questionHint')}>
          <TextInput
            value={value.question ?? ''}
            placeholder={t('questionExample')}
            onValue={(question) => onValue({ ...value, question })}
          />
        </Field>
      </div>
      <Field label={t('reply')} hint={hasQuestion && t('replyHint', { placeholder })}>
        <TextArea
          required={!hasQuestion}
          value={value.reply}
          placeholder={t('replyExample', { placeholder })}
          onValue={(reply) => onValue({ ...value, reply })}
        />
      </Field>
    </>
  )
}
