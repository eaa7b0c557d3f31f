// The fields for a table and for a directory of notes, each with a preview of its content.
import { useEffect, useState, type ReactNode } from 'react'
import { getProblemText } from '../../../../core/common/problem'
import type { LocalizedText } from '../../../../core/common/localized-text'
import type { CallResult } from '../../../../core/host-api/socket'
import { Field, Notice, ProblemNotice } from '../../../components'
import { callHost } from '../../../host-client/host'
import { useLocalize } from '../../../i18n/i18n'
import { PathInput } from '../../../widgets/path-picker/path-picker'
import { useCustomAgentText } from './messages'

const TABLE_EXTENSIONS = ['.csv', '.tsv', '.json']
const PREVIEW_DELAY_MS = 400

type PreviewCall = 'customAgents.previewTable' | 'customAgents.previewNotes'

interface Preview<Result> {
  result?: Result
  problem?: LocalizedText
}

interface PathFieldsProps {
  agentId?: string
  path: string
  /** Whether the user entered `path` since the form opened, or saved it. A restored draft's path is not read. */
  isConfirmed: boolean
  onPath(path: string): void
}

function usePreview<Call extends PreviewCall>(
  callName: Call,
  { agentId, path, isConfirmed }: PathFieldsProps,
): Preview<CallResult<Call>> {
  const [preview, setPreview] = useState<Preview<unknown> & { path: string }>()
  useEffect(() => {
    if (!isConfirmed || !path.trim()) return undefined
    let isCurrent = true
    const timer = setTimeout(() => {
      callHost<PreviewCall>(callName, { id: agentId, path: path.trim() }).then(
        (result) => isCurrent && setPreview({ path, result }),
        (error: unknown) => isCurrent && setPreview({ path, problem: getProblemText(error) }),
      )
    }, PREVIEW_DELAY_MS)
    return () => {
      isCurrent = false
      clearTimeout(timer)
    }
  }, [callName, agentId, path, isConfirmed])
  return preview?.path === path ? (preview as Preview<CallResult<Call>>) : {}
}

export function TableFields(props: PathFieldsProps): ReactNode {
  const t = useCustomAgentText()
  const { result, problem } = usePreview('customAgents.previewTable', props)
  const hint = result ? t('rows', { count: result.rowCount }) : t('tableHint')
  return (
    <>
      <Field label={t('tableFile')} hint={hint}>
        <PathInput required value={props.path} onValue={props.onPath} extensions={TABLE_EXTENSIONS} />
      </Field>
      <ProblemNotice problem={problem} />
      {result && (
        <section className="source-preview" aria-label={hint} tabIndex={0}>
          <table>
            <thead>
              <tr>
                {result.columns.map((column) => (
                  <th key={column}>{column}</th>
                ))}
              </tr>
            </thead>
            <tbody>
              {result.firstRows.map((cells, rowIndex) => (
                <tr key={rowIndex}>
                  {cells.map((cell, columnIndex) => (
                    <td key={columnIndex}>{cell}</td>
                  ))}
                </tr>
              ))}
            </tbody>
          </table>
        </section>
      )}
    </>
  )
}

export function NotesFields(props: PathFieldsProps): ReactNode {
  const t = useCustomAgentText()
  const localize = useLocalize()
  const { result, problem } = usePreview('customAgents.previewNotes', props)
  function getHint(): string {
    if (!result || (result.warning && result.noteCount === 0)) return t('notesHint')
    const { noteCount, firstNames } = result
    const names = [...firstNames, ...(noteCount > firstNames.length ? ['…'] : [])].join(', ')
    return noteCount > 0 ? t('noteCount', { count: noteCount, names }) : t('noNotes')
  }
  return (
    <>
      <Field label={t('notesDirectory')} hint={getHint()}>
        <PathInput required value={props.path} onValue={props.onPath} />
      </Field>
      <ProblemNotice problem={problem} />
      {result?.warning && <Notice tone="warning">{localize(result.warning)}</Notice>}
    </>
  )
}
