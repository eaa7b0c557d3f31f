import { spawnSync } from 'node:child_process'

/** False for a zombie too, which a container's init process may never reap. */
export const isProcessRunning = (pid) =>
  /^[^Z]/.test(spawnSync('ps', ['-o', 'stat=', '-p', String(pid)], { encoding: 'utf8' }).stdout.trim())
