import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { createTempDirectory, runBaton } from '../support/cli'

describe('baton new', () => {
  test.each([
    ['typescript', 'package.json'],
    ['python', 'pyproject.toml'],
    ['java', 'pom.xml'],
  ])('writes a %s project that is named after its directory', async (language, manifestName) => {
    const directory = join(createTempDirectory(), '课程', 'Zoë’s "Agent" 2')
    const { exit, json } = await runBaton(['new', directory, '--language', language, '--json'])
    expect(exit).toBe(0)
    expect(json.files).toEqual(expect.arrayContaining(['.gitignore', 'README.md', 'agent.test.yaml', manifestName]))
    const readProjectFile = (path) => readFileSync(join(directory, path), 'utf8')
    expect(readProjectFile(manifestName)).toContain('zoe-s-agent-2')
    expect(readProjectFile('README.zh-CN.md')).toContain(json.commands.join('\n'))
    for (const path of json.files) expect(readProjectFile(path)).not.toMatch(/\{\{|my-agent/)
  })

  test('writes nothing if one of its paths is a file or a dangling link', async () => {
    const directory = createTempDirectory()
    writeFileSync(join(directory, 'README.md'), 'My notes')
    symlinkSync('missing', join(directory, 'agent.py'))
    const { exit, stderr } = await runBaton(['new', directory, '--language', 'python'])
    expect(exit).toBe(2)
    expect(stderr).toContain('already has README.md, agent.py, so nothing was written')
    expect(readdirSync(directory)).toEqual(['README.md', 'agent.py'])
    expect(readFileSync(join(directory, 'README.md'), 'utf8')).toBe('My notes')
  })

  test('removes the files that it wrote if a later one fails', async () => {
    const directory = createTempDirectory()
    mkdirSync(join(directory, 'src/main'), { recursive: true })
    symlinkSync('missing', join(directory, 'src/main/resources'))
    const { exit, stderr } = await runBaton(['new', directory, '--language', 'java'])
    expect([exit, stderr]).toEqual([1, expect.stringContaining('Could not write to')])
    expect(readdirSync(directory)).toEqual(['src'])
  })
})
