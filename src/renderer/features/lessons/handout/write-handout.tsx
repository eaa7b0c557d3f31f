// Writes a lesson as one printable HTML page, which has no script and loads nothing.
import type { ReactNode } from 'react'
import { renderToStaticMarkup } from 'react-dom/server'
import type { Language } from '../../../../core/common/localized-text'
import { parseBundledLesson } from '../../../../core/lessons/bundle'
import type { Lesson, LessonStep } from '../../../../core/lessons/lesson'
import type { LessonBundle } from '../../../../core/lessons/lesson-files'
import { hasGoal } from '../../../../core/lessons/plan'
import { getPartyName, type NamedAgent } from '../../../../core/trace/party-names'
import { renderHandoutMarkdown } from './handout-markdown'
import styles from './handout.css?raw'

export interface HandoutOptions {
  language: Language
  includesExplanations: boolean
  /** The agents whose names replace the ids in the lesson. */
  agents: readonly NamedAgent[]
}

interface HandoutProps extends HandoutOptions {
  bundle: LessonBundle
  lesson: Lesson
}

/** Not in a `messages.ts`, because the handout's language is independent of the window's. */
const labels = {
  en: {
    locale: 'en',
    agents: 'Agents',
    input: 'Input',
    request: 'Request',
    test: 'Test',
    explanation: 'Explanation',
    notes: 'What did you see?',
  },
  zh: {
    locale: 'zh-CN',
    agents: '智能体',
    input: '输入',
    request: '请求',
    test: '测试',
    explanation: '讲解',
    notes: '你看到了什么？',
  },
}

const CONTENT_SECURITY_POLICY = "default-src 'none'; img-src data:; style-src 'unsafe-inline'"
const NOTE_LINE_COUNT = 4

/** What the window would show or fill in for the step. */
function StepSetup({ step, lesson, bundle, language, agents }: HandoutProps & { step: LessonStep }): ReactNode {
  const aliasByName = new Map(Object.entries(lesson.aliases ?? {}))
  function describeAgent(id: string): string {
    const { name, url } = aliasByName.get(id) ?? { name: getPartyName(agents, id) }
    return url ? `${name[language]} (${url})` : name[language]
  }
  const values = {
    agents: step.agents?.map(describeAgent).join(' → '),
    request: step.post && `POST ${step.post}`,
    input: step.input?.[language],
    test: step.test?.file && <pre>{bundle.files[step.test.file]?.trim()}</pre>,
  }
  const rows = Object.entries(values).filter(([, value]) => value)
  if (rows.length === 0) return null
  return (
    <dl>
      {rows.map(([name, value]) => (
        <div key={name}>
          <dt>{labels[language][name as keyof typeof values]}</dt>
          <dd>{value}</dd>
        </div>
      ))}
    </dl>
  )
}

function StepResult({ step, bundle, language, includesExplanations }: HandoutProps & { step: LessonStep }): ReactNode {
  const { explanation } = step.page[language]
  if (includesExplanations && explanation)
    return (
      <div className="explanation">
        <p className="label">{labels[language].explanation}</p>
        {renderHandoutMarkdown(explanation, bundle.assets)}
      </div>
    )
  if (includesExplanations || !(explanation || hasGoal(step))) return null
  return (
    <div className="notes">
      <p className="label">{labels[language].notes}</p>
      {Array.from({ length: NOTE_LINE_COUNT }, (_, index) => (
        <hr key={index} />
      ))}
    </div>
  )
}

function HandoutPage(props: HandoutProps): ReactNode {
  const { bundle, lesson, language } = props
  return (
    <html lang={labels[language].locale}>
      <head>
        <meta charSet="utf-8" />
        <meta httpEquiv="Content-Security-Policy" content={CONTENT_SECURITY_POLICY} />
        <meta name="viewport" content="width=device-width" />
        <title>{lesson.title[language]}</title>
        <style>{styles}</style>
      </head>
      <body>
        <h1>{lesson.title[language]}</h1>
        {lesson.steps.map((step, index) => (
          <section key={index}>
            {step.page[language].title && <h2>{`${index + 1}. ${step.page[language].title}`}</h2>}
            {renderHandoutMarkdown(step.page[language].task, bundle.assets)}
            <StepSetup {...props} step={step} />
            <StepResult {...props} step={step} />
          </section>
        ))}
      </body>
    </html>
  )
}

export function writeHandout(bundle: LessonBundle, options: HandoutOptions): string {
  const page = <HandoutPage {...options} bundle={bundle} lesson={parseBundledLesson(bundle)} />
  return `<!doctype html>\n${renderToStaticMarkup(page)}\n`
}
