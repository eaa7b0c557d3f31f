// The paths of a lesson's images and test attachments, which are relative to its directory and stay inside it.
import { createInvalidProblem } from '../common/problem'

export const MAX_ASSET_BYTES = 8 * 2 ** 20
export const MAX_ID_LENGTH = 80

const imageTypeByExtension = new Map([
  ['png', 'image/png'],
  ['jpg', 'image/jpeg'],
  ['jpeg', 'image/jpeg'],
  ['gif', 'image/gif'],
  ['webp', 'image/webp'],
  ['avif', 'image/avif'],
  ['svg', 'image/svg+xml'],
])

/** Returns the media type for the extension of `path`, or undefined if it is not that of an image. */
export const findImageType = (path: string): string | undefined =>
  imageTypeByExtension.get(path.split('.').at(-1)?.toLowerCase() ?? '')

/** The names that Windows cannot store or maps to a device, and hidden names, which include `..`. */
const UNPORTABLE_NAME = /^$|^\.|[. ]$|[<>:"/\\|?*\p{Cc}]|^(?:con|prn|aux|nul|com\d|lpt\d)(?:\.|$)/iu

export const isPortableName = (name: string): boolean => !UNPORTABLE_NAME.test(name)

/** Returns `name` if it is portable and short, and otherwise a name that is made of its words. */
export function toPortableName(name: string): string {
  if (isPortableName(name) && name.length <= MAX_ID_LENGTH) return name
  const words = name.slice(0, MAX_ID_LENGTH / 2).match(/[\p{L}\p{N}]+/gu) ?? []
  return ['lesson', ...words].join('-')
}

/** Returns `path` with `/` as its separator and no `.` segment. Throws if it could leave the lesson's directory. */
export function parseAssetPath(path: string): string {
  const segments = path.split(/[\\/]/).filter((segment) => segment !== '.')
  if (segments.length > 0 && segments.every(isPortableName)) return segments.join('/')
  throw createInvalidProblem(
    `“${path}” must be a relative path inside the lesson’s directory, with no “..”, no hidden name and no name that Windows forbids.`,
    `“${path}”必须是课程目录内的相对路径，不能含有“..”、隐藏文件名或 Windows 不允许的名称。`,
  )
}

/** Whether `url` refers to a file. A web address is never loaded, and a `data:` URL needs no file. */
export const isFileUrl = (url: string): boolean => !/^(?:https?:|data:|\/\/)/i.test(url)

function decodePath(path: string): string {
  try {
    return decodeURIComponent(path)
  } catch {
    // The `%` is part of the file's name.
    return path
  }
}

/** `url` is that of a Markdown image. Throws unless it names an image in the lesson's directory. */
export function parseImageUrl(url: string): { path: string; mediaType: string } {
  const path = parseAssetPath(decodePath(url.replace(/[?#].*/s, '')))
  const mediaType = findImageType(path)
  if (mediaType) return { path, mediaType }
  const extensions = [...imageTypeByExtension.keys()].map((extension) => `.${extension}`)
  throw createInvalidProblem(
    `“${path}” is not an image. Its name must end with one of ${extensions.join(', ')}.`,
    `“${path}”不是图片。文件名应以下列之一结尾：${extensions.join('、')}。`,
  )
}

/** In an `img` element, an SVG runs no script and loads nothing. Unlike a `blob:` URL, this one has no origin either. */
export const toDataUrl = (mediaType: string, base64: string): string => `data:${mediaType};base64,${base64}`
