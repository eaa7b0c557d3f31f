import { useEffect, useRef, type ReactNode } from 'react'
import { Button, CopyButton, Dialog, ProblemNotice, showErrorToast, showToast, useAsyncAction } from '../../components'
import { callHost } from '../../host-client/host'
import { clearDraft } from '../../state/drafts/draft-store'
import { RestoredDraftNotice } from '../../widgets/drafts/restored-draft-notice'
import { useTestText } from './messages'
import { closeTestDialog, startTestRun, type TestDialog } from './test-dialogs'
import { getTestDraftKey, useTestDraft } from './test-draft'

type TestEditorProps = Extract<TestDialog, { kind: 'editor' }>

interface NumberedTextAreaProps {
  label: string
  value: string
  onValue(value: string): void
  /** Selected when it is mounted. */
  initialLine?: number
}

function selectLine(textArea: HTMLTextAreaElement, line: number): void {
  const lines = textArea.value.split('\n').slice(0, line)
  const end = lines.join('\n').length
  textArea.focus()
  textArea.setSelectionRange(end - (lines.at(-1) ?? '').trimStart().length, end)
  textArea.previousElementSibling?.children[line - 1]?.scrollIntoView({ block: 'center' })
}

function NumberedTextArea({ label, value, onValue, initialLine }: NumberedTextAreaProps): ReactNode {
  const textAreaRef = useRef<HTMLTextAreaElement>(null)
  useEffect(() => {
    if (textAreaRef.current && initialLine) selectLine(textAreaRef.current, initialLine)
  }, [initialLine])
  return (
    <div className="test-editor mono">
      <div className="test-editor-lines" aria-hidden>
        {value.split('\n').map((_line, index) => (
          <div key={index}>{index + 1}</div>
        ))}
      </div>
      <textarea
        ref={textAreaRef}
        aria-label={label}
        wrap="off"
        spellCheck={false}
        value={value}
        onChange={(event) => onValue(event.target.value)}
      />
    </div>
  )
}

export function TestEditor({ fileName, path, text: storedText, line }: TestEditorProps): ReactNode {
  const t = useTestText()
  const draftKey = getTestDraftKey(fileName)
  const [draft, setText] = useTestDraft(fileName, storedText)
  const { busy, problem, start } = useAsyncAction()

  /** Returns the name that the text was saved under. */
  async function saveDraft(): Promise<string> {
    if (draft.text === storedText) return fileName
    const { fileName: savedName } = await callHost('tests.save', { fileName, ...draft })
    if (savedName !== fileName) showToast(() => useTestText.translate('savedAsCopy', { fileName: savedName }))
    return savedName
  }
  function closeEditor(): void {
    clearDraft(draftKey)
    closeTestDialog()
  }
  async function saveAndRun(): Promise<void> {
    const savedName = await saveDraft()
    closeEditor()
    await startTestRun({ fileNames: [savedName] }).catch(showErrorToast)
  }

  const footer = (
    <>
      <ProblemNotice problem={problem} />
      <span className="grow">
        <CopyButton text={path} label={t('copyPath')} showLabel />
      </span>
      <Button onClick={closeEditor}>{t(draft.text === storedText ? 'cancel' : 'discard')}</Button>
      <Button busy={busy} onClick={() => start(() => saveDraft().then(closeEditor))}>
        {t('save')}
      </Button>
      <Button variant="primary" busy={busy} onClick={() => start(saveAndRun)}>
        {t('saveAndRun')}
      </Button>
    </>
  )
  return (
    <Dialog size="large" title={fileName} description={t('editorHint')} footer={footer} onClose={closeTestDialog}>
      <RestoredDraftNotice draftKey={draftKey} />
      <NumberedTextArea label={t('fileText')} value={draft.text} initialLine={line} onValue={setText} />
      <p className="field-hint">{t('fieldHelp')}</p>
    </Dialog>
  )
}
