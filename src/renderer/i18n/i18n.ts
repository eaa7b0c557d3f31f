// Translates all of the window's text. Each feature keeps its own strings in its own `messages.ts`.
import { createInstance } from 'i18next'
import { useSyncExternalStore } from 'react'
import type { Language, LocalizedText } from '../../core/common/localized-text'

const locales = { en: 'en', zh: 'zh-CN' } satisfies Record<Language, string>

export const i18n = createInstance()
void i18n.init({
  lng: 'en',
  fallbackLng: 'en',
  resources: {},
  keySeparator: false,
  nsSeparator: false,
  // React escapes the text that it renders.
  interpolation: { escapeValue: false },
})

// The built-in formatter is cached by all of a call's options, so it would keep one `Intl.NumberFormat` for each count.
i18n.services.formatter?.add('number', (value: number, language) => value.toLocaleString(language))

export const getCurrentLanguage = (): Language => (i18n.language === 'zh' ? 'zh' : 'en')

/** The tag for `Intl` and `<html lang>`. */
export const getCurrentLocale = (): string => locales[getCurrentLanguage()]

export const getSystemLanguage = (): Language => (navigator.language.toLowerCase().startsWith('zh') ? 'zh' : 'en')

export function setLanguage(language: Language): void {
  if (language !== getCurrentLanguage()) void i18n.changeLanguage(language)
  document.documentElement.lang = getCurrentLocale()
}

function subscribeToLanguage(listener: () => void): () => void {
  i18n.on('languageChanged', listener)
  return () => i18n.off('languageChanged', listener)
}

export const useLanguage = (): Language =>
  useSyncExternalStore(subscribeToLanguage, getCurrentLanguage, getCurrentLanguage)

const localizers = { en: (text: LocalizedText) => text.en, zh: (text: LocalizedText) => text.zh }

export const useLocalize = (): ((text: LocalizedText) => string) => localizers[useLanguage()]

/** For code outside a component. */
export const localizeText = (text: LocalizedText): string => text[getCurrentLanguage()]

type SingularKey = `${string}_one`
type PluralBaseKey<Key> = Key extends `${infer Name}_${'one' | 'other'}` ? Name : Key
/** Chinese has one plural form, so it needs only `_other`. */
type ChineseMessages<Key extends string> = Record<Exclude<Key, SingularKey>, string> & Partial<Record<Key, string>>

export type Translate<Key> = (key: Key, values?: Record<string, unknown>) => string

interface TextHook<Key> {
  (): Translate<Key>
  /** For code outside a component, in the current language. */
  translate: Translate<Key>
}

/** Keys are flat. Placeholders are `{{name}}`; `rows_one` and `rows_other` are the plural forms of `t('rows', { count })`. */
export function defineText<Key extends string>(
  namespace: string,
  en: Record<Key, string>,
  zh: ChineseMessages<NoInfer<Key>>,
): TextHook<PluralBaseKey<Key>> {
  i18n.addResourceBundle('en', namespace, en)
  i18n.addResourceBundle('zh', namespace, zh)
  const createTranslator = (lng: Language): Translate<string> => {
    // Cached, because a long list repeats a lookup of several microseconds for each row in each frame.
    const cache = new Map<string, string>()
    return (key, values) => {
      // `replace` keeps a value named `context` or `lng` from being read as an option.
      if (values) return i18n.t(key, { lng, ns: namespace, count: values.count as number, replace: values })
      if (!cache.has(key)) cache.set(key, i18n.t(key, { lng, ns: namespace }))
      return cache.get(key) ?? key
    }
  }
  const translators = { en: createTranslator('en'), zh: createTranslator('zh') }
  const useText = (): Translate<string> => translators[useLanguage()]
  const translate: Translate<string> = (key, values) => translators[getCurrentLanguage()](key, values)
  return Object.assign(useText, { translate })
}
