// The handlers of the window's `sharing.*` calls.
import type { SharingCalls } from '../../core/host-api/sharing'
import type { CallHandlers } from '../../core/host-api/socket'
import type { Host } from '../host'
import { listNetworkAddresses } from '../sharing/addresses'

export function createSharingHandlers({ sharing }: Host): CallHandlers<keyof SharingCalls> {
  return {
    'sharing.listAddresses': () => listNetworkAddresses(),
    'sharing.start': (options) => sharing.start(options),
    'sharing.stop': () => sharing.stop(),
    'sharing.setAgents': ({ agentIds }) => sharing.setAgents(agentIds),
    'sharing.addStudents': ({ names }) => sharing.addStudents(names),
    'sharing.admit': ({ requestIds }) => sharing.admitRequests(requestIds),
    'sharing.decline': ({ requestIds }) => sharing.declineRequests(requestIds),
    'sharing.revoke': ({ name }) => sharing.revokeStudent(name),
  }
}
