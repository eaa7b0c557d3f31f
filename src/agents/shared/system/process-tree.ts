import { execFile } from 'node:child_process'
import { promisify } from 'node:util'

/** Returns the process group id of each descendant of `rootPid`. It is empty on a system without `ps`. */
export async function listDescendantGroups(rootPid: number): Promise<number[]> {
  const { stdout } = await promisify(execFile)('ps', ['-A', '-o', 'pid=', '-o', 'ppid=', '-o', 'pgid=']).catch(() => ({
    stdout: '',
  }))
  const processes = Array.from(stdout.matchAll(/(\d+) +(\d+) +(\d+)/g), ([, pid, parentPid, groupId]) => ({
    pid: Number(pid),
    parentPid: Number(parentPid),
    groupId: Number(groupId),
  }))
  const childrenByPid = Map.groupBy(processes, ({ parentPid }) => parentPid)
  const listGroups = (pid: number): number[] =>
    (childrenByPid.get(pid) ?? []).flatMap((child) => [child.groupId, ...listGroups(child.pid)])
  return listGroups(rootPid)
}
