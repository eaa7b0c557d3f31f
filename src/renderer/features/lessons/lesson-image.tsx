import { ImageOff } from 'lucide-react'
import { useEffect, useState, type ComponentProps, type ReactNode } from 'react'
import type { LocalizedText } from '../../../core/common/localized-text'
import { getProblemText } from '../../../core/common/problem'
import { isFileUrl } from '../../../core/lessons/asset-path'
import { Dialog } from '../../components'
import { MarkdownImage } from '../../components/markdown/render-markdown'
import { callHost } from '../../host-client/host'
import { useLocalize } from '../../i18n/i18n'
import { closeDialog, openDialog } from '../../state/workspace/dialogs'
import { useLessonStore } from './lesson-store'
import { useLessonText } from './messages'

/** The sidebar is narrow, so a click opens the image in a dialog. */
function FileImage({ lessonId, url, alt }: { lessonId: string; url: string; alt: string }): ReactNode {
  const t = useLessonText()
  const localize = useLocalize()
  const [result, setResult] = useState<{ dataUrl?: string; problem?: LocalizedText }>({})
  const [isUndecodable, setUndecodable] = useState(false)
  useEffect(() => {
    callHost('lessons.readImage', { id: lessonId, url }).then(setResult, (error: unknown) =>
      setResult({ problem: getProblemText(error) }),
    )
  }, [lessonId, url])
  const { dataUrl, problem } = result
  if (problem || isUndecodable)
    return (
      <span className="lesson-image-problem" data-tone="warning">
        <ImageOff /> {alt && <strong>{alt} </strong>}
        {problem ? localize(problem) : t('undecodableImage', { url })}
      </span>
    )
  if (!dataUrl) return null
  const enlargeImage = (): void =>
    openDialog(
      <Dialog size="large" className="lesson-image-dialog" title={alt || t('image')} onClose={closeDialog}>
        <img src={dataUrl} alt={alt} />
      </Dialog>,
    )
  return (
    <button type="button" className="lesson-image" title={t('enlarge')} onClick={enlargeImage}>
      <img src={dataUrl} alt={alt || t('image')} onError={() => setUndecodable(true)} />
    </button>
  )
}

export function LessonImage({ src = '', alt = '' }: ComponentProps<'img'>): ReactNode {
  const lessonId = useLessonStore(({ session }) => session?.lesson.id)
  if (!lessonId || !isFileUrl(src)) return <MarkdownImage src={src} alt={alt} />
  return <FileImage key={src} lessonId={lessonId} url={src} alt={alt} />
}
