import { expect, test } from 'vitest'
import { isProxyBypassed } from './no-proxy'

test.each([
  ['http://a.corp.test', '', false],
  ['http://a.corp.test', '*', true],
  ['http://a.corp.test', 'other.test, .CORP.test', true],
  ['http://corp.test', 'corp.test', true],
  ['http://notcorp.test', 'corp.test', false],
  ['https://corp.test', 'corp.test:443', true],
  ['http://corp.test', 'corp.test:443', false],
  ['http://10.1.2.3:8000', '10.0.0.0/8', true],
  ['http://11.1.2.3', '10.0.0.0/8,11.0.0.0/99,name/8', false],
  ['http://[fd00::1]', 'fd00::/8', true],
  ['http://[fd00::1]:81', 'fd00::1', true],
  ['http://[fd00::1]:81', '[fd00::1]:81', true],
  ['http://10.1.2.3', '*.corp.test|10.*', true],
])('for %s, the list "%s" bypasses the proxy: %s', (url, hostList, expected) => {
  expect(isProxyBypassed(new URL(url), hostList)).toBe(expected)
})
