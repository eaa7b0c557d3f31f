// Baton's controls, as the templates and widgets of the form library.
import type { ThemeProps } from '@rjsf/core'
import CheckboxesWidget from '@rjsf/core/lib/components/widgets/CheckboxesWidget.js'
import { ariaDescribedByIds, getInputProps } from '@rjsf/utils'
import type { BaseInputTemplateProps, IconButtonProps, WidgetProps } from '@rjsf/utils'
import { Plus, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { Button, IconButton, Select, TextInput } from '../..'
import { useFormText } from './messages'

const getControlAttributes = ({ id, disabled, readonly, required, rawErrors }: WidgetProps): object => ({
  id,
  required,
  disabled: disabled || readonly,
  'aria-invalid': Boolean(rawErrors?.length),
  'aria-describedby': ariaDescribedByIds(id),
})

function BaseInputTemplate(props: BaseInputTemplateProps): ReactNode {
  const { schema, type, options, value, onChange } = props
  return (
    <TextInput
      {...getInputProps(schema, type, options)}
      {...getControlAttributes(props)}
      value={value ?? ''}
      onValue={(text) => onChange(text === '' ? undefined : text)}
    />
  )
}

/** An option's value is its index, because the values of an enum need not be strings. */
function SelectWidget(props: WidgetProps): ReactNode {
  const { multiple, options, value, onChange } = props
  if (multiple) return <CheckboxesWidget {...props} />
  const { enumOptions = [] } = options
  const indexOptions = enumOptions.map(({ label }, index) => ({ value: String(index), label }))
  const selectedIndex = enumOptions.findIndex((option) => JSON.stringify(option.value) === JSON.stringify(value))
  return (
    <Select
      {...getControlAttributes(props)}
      value={String(selectedIndex)}
      options={[{ value: '-1', label: '' }, ...indexOptions]}
      onValue={(index) => onChange(enumOptions[Number(index)]?.value)}
    />
  )
}

function AddButton({ onClick, disabled }: IconButtonProps): ReactNode {
  const t = useFormText()
  return (
    <Button size="small" icon={Plus} disabled={disabled} onClick={onClick}>
      {t('addItem')}
    </Button>
  )
}

function RemoveButton({ onClick, disabled }: IconButtonProps): ReactNode {
  const t = useFormText()
  return <IconButton size="small" icon={X} label={t('removeItem')} disabled={disabled} onClick={onClick} />
}

export const formTheme: ThemeProps = {
  templates: { BaseInputTemplate, ButtonTemplates: { AddButton, RemoveButton } },
  widgets: { SelectWidget },
}
