import type { ReactNode } from 'react'
import type { RosterEntry } from '../../../core/grading/roster/parse-roster'
import { toneIcons } from '../../components'
import { useLocalize } from '../../i18n/i18n'
import { useGradingText } from './messages'

function EntryRow({ entry }: { entry: RosterEntry }): ReactNode {
  const localize = useLocalize()
  return (
    <tr>
      <td className="muted">{entry.line}</td>
      {entry.kind === 'student' ? (
        <>
          <td>{entry.student.name}</td>
          <td className="mono">{entry.student.url}</td>
        </>
      ) : (
        <td colSpan={2} className="muted">
          <span className="grading-clamp">{entry.text}</span>
        </td>
      )}
      <td className="grading-note" data-tone={entry.kind === 'invalid' ? 'warning' : undefined}>
        {entry.kind === 'invalid' && <toneIcons.warning />}
        {entry.note && localize(entry.note)}
      </td>
    </tr>
  )
}

export function RosterPreview({ entries }: { entries: RosterEntry[] }): ReactNode {
  const t = useGradingText()
  return (
    <div className="table-frame grading-table" role="region" aria-label={t('preview')} tabIndex={0}>
      <table>
        <thead>
          <tr>
            {(['line', 'student', 'address', 'note'] as const).map((column) => (
              <th key={column} scope="col">
                {t(column)}
              </th>
            ))}
          </tr>
        </thead>
        <tbody>
          {entries.map((entry, index) => (
            <EntryRow key={index} entry={entry} />
          ))}
        </tbody>
      </table>
    </div>
  )
}
