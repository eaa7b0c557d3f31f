// The option and the message that `baton tap` and `baton watch` share.
import { Option } from 'commander'
import type { TapAddress } from '../actions/shared/open-taps'
import { parsePort } from './options'

export const createTapPortOption = (): Option =>
  new Option(
    '--port <port>',
    'the first tap’s port, which the next taps count up from, or repeat it for each tap; a free port if it is omitted or in use',
  ).argParser((text, ports: number[] = []) => [...ports, parsePort(text)])

export const formatTapAddress = ({ url, target }: TapAddress): string => `Point a client at ${url} to reach ${target}`
