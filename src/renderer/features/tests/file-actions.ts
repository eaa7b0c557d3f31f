import { decodeTextFile } from '../../../core/common/text-file'
import { confirmAction, saveFile, showErrorToast } from '../../components'
import { pickFiles } from '../../components/pick-files'
import { callHost } from '../../host-client/host'
import { clearDraft } from '../../state/drafts/draft-store'
import { showSidebarSection } from '../../state/workspace/sidebar-section'
import { useTestText } from './messages'
import { getTestDraftKey } from './test-draft'

/** Returns the name of the new file. */
export async function createTestFile(name: string, text: string, sourceTraceId?: string): Promise<string> {
  const { fileName } = await callHost('tests.create', { name, text, sourceTraceId })
  showSidebarSection('tests')
  return fileName
}

async function importTestFile(file: File): Promise<void> {
  await createTestFile(file.name, decodeTextFile(await file.bytes(), file.name))
}

export function openTestFilePicker(): void {
  const options = { multiple: true, accept: '.yaml,.yml,.json' }
  pickFiles((files) => files.forEach((file) => importTestFile(file).catch(showErrorToast)), options)
}

export async function exportTestFile(fileName: string): Promise<void> {
  const { text } = await callHost('tests.read', { fileName })
  saveFile(fileName, text, 'application/yaml')
}

export async function deleteTestFile(fileName: string): Promise<void> {
  const t = useTestText.translate
  const confirmation = { title: t('deleteTitle'), description: t('deleteHint', { fileName }), action: t('delete') }
  if (!(await confirmAction(confirmation))) return
  await callHost('tests.remove', { fileName })
  clearDraft(getTestDraftKey(fileName))
}
