// The option that `baton agent`, `baton mock` and `baton tap` share.
import { InvalidArgumentError, Option } from 'commander'
import { faults, type Fault } from '../../core/protocol/faults'

function collectFaults(name: string, previous: Fault[] = []): Fault[] {
  const fault = faults.find((candidate) => candidate === name)
  if (!fault) throw new InvalidArgumentError(`The faults are ${faults.join(', ')}.`)
  return [...previous, fault]
}

export const createFaultOption = (): Option =>
  new Option('--fault <name>', `inject a fault; may be repeated (${faults.join(', ')})`).argParser(collectFaults)
