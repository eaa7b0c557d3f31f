import * as z from 'zod'

export const providers = ['none', 'deepseek', 'openai', 'qwen', 'ollama', 'lm-studio', 'llama-cpp', 'custom'] as const
export type Provider = (typeof providers)[number]

/** Also applies to text that is not a valid URL, since settings.json may have been edited by hand. */
const removeProxyPassword = (proxyUrl: string): string => proxyUrl.replace(/^((?:\w+:\/\/)?[^:]*):(?!\/\/).*@/s, '$1@')

/** The user's settings. API keys are stored separately and are never sent to the window. */
export const settingsSchema = z.object({
  provider: z.enum(providers).default('none'),
  modelBaseUrl: z.string().trim().default(''),
  modelChatPath: z.string().trim().default(''),
  model: z.string().trim().default(''),
  /** The three settings above for each provider that was selected before, so that selecting it again restores them. */
  providerSettings: z
    .partialRecord(
      z.enum(providers),
      z.object({ modelBaseUrl: z.string(), modelChatPath: z.string(), model: z.string() }).partial(),
    )
    .default({}),
  searchBaseUrl: z.string().trim().default(''),
  libraryFolders: z.array(z.string()).default([]),
  lessonFolders: z.array(z.string()).default([]),
  /** Empty means the hosted after-sales agent. */
  afterSalesUrl: z.string().trim().default(''),
  /** The paths of After-sales' data. Empty means the built-in sample. */
  afterSalesOrdersFile: z.string().trim().default(''),
  afterSalesPolicyFile: z.string().trim().default(''),
  connectTimeoutSeconds: z.number().positive().max(3600).default(10),
  idleTimeoutSeconds: z.number().positive().max(86_400).default(300),
  /** A proxy URL, `direct` for no proxy, or empty to use the environment's or the system's. Its password is in the vault. */
  proxyUrl: z.string().trim().overwrite(removeProxyPassword).default(''),
  /** A PEM file with a private certificate authority, trusted in addition to the system's. */
  caFile: z.string().trim().default(''),
  /** Lets hosted agents post notifications to webhooks that are not on loopback. */
  pushBeyondLoopback: z.boolean().default(false),
  /** Without a keychain, stores keys in a file that only this user can read. */
  rememberKeys: z.boolean().default(false),
  /**
   * The window's preferences (language, theme, panel sizes, finished lessons). Browser storage would lose them,
   * because the window's origin changes with the port.
   */
  window: z.record(z.string(), z.unknown()).default({}),
})
export type Settings = z.output<typeof settingsSchema>
