// What a saved agent runs, reads or calls on this computer. The agent starts only when the user has approved all of it.
import * as z from 'zod'
import type { LocalizedText } from '../common/localized-text'

export const permissionSchema = z.lazy(() =>
  z.discriminatedUnion('kind', [
    z.object({
      kind: z.literal('command'),
      command: z.string(),
      directory: z.string().optional(),
      environmentNames: z.array(z.string()).optional(),
    }),
    z.object({ kind: z.enum(['script', 'file', 'directory']), path: z.string() }),
    z.object({ kind: z.literal('server'), url: z.string() }),
  ]),
)
export type Permission = z.output<typeof permissionSchema>

/** One line of the list that the user reviews. */
export interface PermissionLine {
  label: LocalizedText
  value: string
}

const labels = {
  command: { en: 'Run the command', zh: '运行命令' },
  workingDirectory: { en: 'in the directory', zh: '工作目录' },
  environment: { en: 'with the variables', zh: '环境变量' },
  script: { en: 'Run the code in', zh: '运行其中的代码' },
  file: { en: 'Read the file', zh: '读取文件' },
  directory: { en: 'Read the directory', zh: '读取目录' },
  server: { en: 'Call the MCP server', zh: '调用 MCP 服务器' },
} satisfies Record<string, LocalizedText>

function listFields(permission: Permission): [keyof typeof labels, string | undefined][] {
  if (permission.kind === 'server') return [['server', permission.url]]
  if (permission.kind !== 'command') return [[permission.kind, permission.path]]
  return [
    ['command', permission.command],
    ['workingDirectory', permission.directory],
    ['environment', permission.environmentNames?.join(', ')],
  ]
}

/** Control characters, direction marks and long runs of spaces could hide a part of the value. */
function revealHiddenText(value: string): string {
  return value
    .replace(
      /(?! )[\p{C}\p{Z}\p{Default_Ignorable_Code_Point}]/gu,
      (text) => `\\u{${text.codePointAt(0)?.toString(16)}}`,
    )
    .replace(/ {9,}/g, (spaces) => ` [${spaces.length} spaces] `)
}

export function describePermission(permission: Permission): PermissionLine[] {
  return listFields(permission).flatMap(([field, value]) =>
    value ? { label: labels[field], value: revealHiddenText(value) } : [],
  )
}

/** Equal for two permissions only if they allow the same. */
export const getPermissionKey = (permission: Permission): string =>
  JSON.stringify(listFields(permission).filter(([, value]) => value))

export function subtractPermissions(permissions: Permission[], excludedPermissions: Permission[]): Permission[] {
  const excludedKeys = new Set(excludedPermissions.map(getPermissionKey))
  return permissions.filter((permission) => !excludedKeys.has(getPermissionKey(permission)))
}
