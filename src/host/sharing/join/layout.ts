// The document around each join page, and the template tag that escapes its values.
import type { Language } from '../../../core/common/localized-text'

export const ASSETS_PATH = '/assets'

export interface Markup {
  markup: string
}

type TemplateValue = string | number | Markup | Markup[] | false | undefined

function formatValue(value: TemplateValue): string {
  if (value === false || value === undefined) return ''
  if (Array.isArray(value)) return value.map(formatValue).join('')
  if (typeof value === 'object') return value.markup
  return String(value).replace(/[&<>"']/g, (character) => `&#${character.charCodeAt(0)};`)
}

/** Escapes every value that is not itself `Markup`. */
export function html(strings: TemplateStringsArray, ...values: TemplateValue[]): Markup {
  return { markup: String.raw({ raw: strings }, ...values.map(formatValue)) }
}

const languageLinks = {
  en: html`<a href="?lang=zh" lang="zh-CN">中文</a>`,
  zh: html`<a href="?lang=en" lang="en">English</a>`,
}

export function renderDocument(language: Language, title: string, content: Markup): string {
  return html`<!doctype html>
    <html lang="${language === 'zh' ? 'zh-CN' : 'en'}">
      <head>
        <meta charset="utf-8" />
        <meta name="viewport" content="width=device-width, initial-scale=1" />
        <title>${title} · Baton</title>
        <link rel="stylesheet" href="${ASSETS_PATH}/join.css" />
        <script type="module" src="${ASSETS_PATH}/join.js"></script>
      </head>
      <body>
        <header><strong>Baton</strong>${languageLinks[language]}</header>
        <main>
          <h1>${title}</h1>
          ${content}
        </main>
      </body>
    </html>`.markup
}
