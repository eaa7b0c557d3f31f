// The addresses of this computer on which the sharing server may listen.
import { BlockList, isIPv4 } from 'node:net'
import { networkInterfaces } from 'node:os'
import { LOOPBACK_ADDRESS } from '../../agents/shared/system/loopback'
import { createInvalidProblem } from '../../core/common/problem'
import type { NetworkAddress } from '../../core/host-api/sharing'
import { isLoopbackHostname } from '../../core/protocol/loopback'

/** RFC 1918, in the order of preference: containers and VPNs mostly use the later ranges. */
const PRIVATE_SUBNETS = [
  ['192.168.0.0', 16],
  ['10.0.0.0', 8],
  ['172.16.0.0', 12],
] as const

function isInSubnet(address: string, [network, prefixLength]: readonly [string, number]): boolean {
  const subnet = new BlockList()
  subnet.addSubnet(network, prefixLength)
  return subnet.check(address)
}

/** The first address is the default, so loopback comes before any address that the internet may reach. */
export function listNetworkAddresses(interfaces = networkInterfaces()): NetworkAddress[] {
  const candidates = Object.entries(interfaces).flatMap(([interfaceName, entries = []]) =>
    entries
      .filter(({ family, internal }) => family === 'IPv4' && !internal)
      .map(({ address }) => ({ address, interfaceName })),
  )
  const privateAddresses = PRIVATE_SUBNETS.flatMap((subnet) =>
    candidates.filter(({ address }) => isInSubnet(address, subnet)),
  )
  const publicAddresses = candidates.filter((candidate) => !privateAddresses.includes(candidate))
  return [
    ...privateAddresses.map((entry) => ({ ...entry, scope: 'private' as const })),
    { address: LOOPBACK_ADDRESS, interfaceName: '', scope: 'loopback' },
    ...publicAddresses.map((entry) => ({ ...entry, scope: 'public' as const })),
  ]
}

/** Rejects a wildcard address, which would share on every network. */
export function assertOwnAddress(address: string): void {
  if (isIPv4(address) && isLoopbackHostname(address)) return
  if (listNetworkAddresses().some((entry) => entry.address === address)) return
  throw createInvalidProblem(
    `This computer does not have the address “${address}”. Choose another network.`,
    `本机没有地址“${address}”。请选择其他网络。`,
  )
}
