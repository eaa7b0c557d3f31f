import { FileUp } from 'lucide-react'
import type { ReactNode } from 'react'
import { decodeTextFile } from '../../../core/common/text-file'
import { Button, Field, ProblemNotice, Select, useAsyncAction } from '../../components'
import { pickFiles } from '../../components/pick-files'
import { callHost, useHostStore } from '../../host-client/host'
import { useGradingText } from './messages'

interface TestFileFieldProps {
  /** The name of a test file, or an empty string for none. */
  value: string
  onValue(fileName: string): void
}

export function TestFileField({ value, onValue }: TestFileFieldProps): ReactNode {
  const t = useGradingText()
  const entries = useHostStore((host) => host.tests)
  const { busy, problem, start } = useAsyncAction()
  const options = [
    { value: '', label: t('noTestFile') },
    ...entries.map(({ fileName }) => ({ value: fileName, label: fileName })),
  ]
  async function importFile(file: File): Promise<void> {
    const text = decodeTextFile(await file.bytes(), file.name)
    const { fileName } = await callHost('tests.create', { name: file.name, text })
    onValue(fileName)
  }
  const pickFile = (): void =>
    pickFiles(([file]) => file && start(() => importFile(file)), { accept: '.yaml,.yml,.json' })
  return (
    <>
      <Field label={t('testFile')}>
        <div className="row">
          <Select className="grow" value={value} options={options} onValue={onValue} />
          <Button icon={FileUp} busy={busy} onClick={pickFile}>
            {t('importTestFile')}
          </Button>
        </div>
      </Field>
      <ProblemNotice problem={problem} />
    </>
  )
}
