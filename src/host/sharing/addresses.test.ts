import { expect, test } from 'vitest'
import { assertOwnAddress, listNetworkAddresses } from './addresses'

const createEntry = (address, fields) => ({ address, family: 'IPv4', internal: false, ...fields })

test('private addresses come first, and a public address comes after loopback', () => {
  const addresses = listNetworkAddresses({
    lo: [createEntry('127.0.0.1', { internal: true })],
    eth0: [createEntry('203.0.113.5'), createEntry('fe80::1', { family: 'IPv6' })],
    docker0: [createEntry('172.17.0.1')],
    wlan0: [createEntry('192.168.1.20')],
  })
  expect(addresses.map(({ address, scope }) => `${address} ${scope}`)).toEqual([
    '192.168.1.20 private',
    '172.17.0.1 private',
    '127.0.0.1 loopback',
    '203.0.113.5 public',
  ])
})

test.each(['', '0.0.0.0', '::', 'localhost', '203.0.113.5'])('the address %j is rejected', (address) => {
  expect(() => assertOwnAddress(address)).toThrow('does not have the address')
})
