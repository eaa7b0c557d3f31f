import type { LucideIcon } from 'lucide-react'
import { Tabs as Radix, ToggleGroup } from 'radix-ui'
import type { FocusEvent, ReactNode } from 'react'

interface TabOption<Value> {
  value: Value
  label: ReactNode
  icon?: LucideIcon
}

interface TabsProps<Value> {
  /** The accessible name of the tab list. */
  label: string
  tabs: readonly (TabOption<Value> & { content: ReactNode })[]
  /** Without it the tabs keep their own state, starting at the first. */
  value?: Value
  onValue?(value: Value): void
  /** Rendered at the right of the bar. */
  actions?: ReactNode
  className?: string
}

/** A tab bar above a scrollable panel. Only the selected tab's content is mounted. */
export function Tabs<Value extends string>(props: TabsProps<Value>): ReactNode {
  const { label, tabs, value, onValue, actions, className = '' } = props
  return (
    <Radix.Root
      className={`tabs ${className}`}
      value={value}
      defaultValue={tabs[0]?.value}
      onValueChange={(next) => onValue?.(next as Value)}
    >
      <div className="panel-bar">
        <Radix.List className="tab-list" aria-label={label}>
          {tabs.map(({ icon: Icon, ...tab }) => (
            <Radix.Trigger key={tab.value} value={tab.value}>
              {Icon && <Icon />}
              {tab.label}
            </Radix.Trigger>
          ))}
        </Radix.List>
        {actions}
      </div>
      {tabs.map((tab) => (
        <Radix.Content key={tab.value} value={tab.value}>
          {tab.content}
        </Radix.Content>
      ))}
    </Radix.Root>
  )
}

interface SegmentedControlProps<Value> {
  label: string
  options: readonly TabOption<Value>[]
  value: Value
  onValue(value: Value): void
}

const isFocusFromSibling = ({ currentTarget, relatedTarget }: FocusEvent): boolean =>
  relatedTarget?.parentElement === currentTarget.parentElement

/** A row of mutually exclusive options. As in any radio group, an arrow key selects the option that it focuses. */
export function SegmentedControl<Value extends string>({
  label,
  options,
  value,
  onValue,
}: SegmentedControlProps<Value>): ReactNode {
  return (
    <ToggleGroup.Root
      type="single"
      className="segmented"
      aria-label={label}
      value={value}
      onValueChange={(next) => next && onValue(next as Value)}
    >
      {options.map(({ icon: Icon, ...option }) => (
        <ToggleGroup.Item
          key={option.value}
          value={option.value}
          onFocus={(event) => isFocusFromSibling(event) && onValue(option.value)}
        >
          {Icon && <Icon />}
          {option.label}
        </ToggleGroup.Item>
      ))}
    </ToggleGroup.Root>
  )
}
