import { posix, win32 } from 'node:path'
import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { isPortableName, MAX_ID_LENGTH, parseAssetPath, parseImageUrl, toPortableName } from './asset-path'

test.each([
  ['./images/a%20b.PNG', 'images/a b.PNG', 'image/png'],
  ['images%5C%E5%9B%BE.jpg', 'images/图.jpg', 'image/jpeg'],
  ['100%.svg?raw=true#top', '100%.svg', 'image/svg+xml'],
])('parseImageUrl reads %s', (url, path, mediaType) => expect(parseImageUrl(url)).toEqual({ path, mediaType }))

test.each(['../a.png', '%2e%2e/a.png', 'a/..%5C..%5Ca.png', '/a.png', 'C:%5Ca.png', 'file:///a.png', 'nul.png', ''])(
  'parseImageUrl rejects %j',
  (url) => expect(() => parseImageUrl(url)).toThrow('must be a relative path inside'),
)

test.each(['en.md', 'a.constructor'])('parseImageUrl rejects %s, which is not an image', (url) =>
  expect(() => parseImageUrl(url)).toThrow('is not an image'),
)

const pathArbitrary = fc.string({ unit: fc.constantFrom('a', '.', '..', '/', '\\', ':', ' ', 'C', '图'), maxLength: 8 })

test('a path that parseAssetPath accepts stays inside the directory on POSIX and Windows', () =>
  fc.assert(
    fc.property(pathArbitrary, (path) => {
      let assetPath
      try {
        assetPath = parseAssetPath(path)
      } catch {
        fc.pre(false)
      }
      expect(posix.resolve('/lesson', assetPath)).toMatch(/^\/lesson\/./)
      expect(win32.resolve('D:\\lesson', assetPath)).toMatch(/^D:\\lesson\\./)
    }),
  ))

test('toPortableName returns an id that an import accepts', () =>
  fc.assert(
    fc.property(fc.oneof(pathArbitrary, fc.string({ unit: 'grapheme', maxLength: 120, size: 'max' })), (name) => {
      expect(isPortableName(toPortableName(name))).toBe(true)
      expect(toPortableName(name).length).toBeLessThanOrEqual(MAX_ID_LENGTH)
    }),
  ))
