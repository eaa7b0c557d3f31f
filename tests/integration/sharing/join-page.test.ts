import { execFile, spawnSync } from 'node:child_process'
import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { expect, test } from 'vitest'
import { createTempDirectory } from '../../support/cli'
import { createScriptedAgent } from '../../support/scripted-agent'
import { createCaller, decodeHtml, readToken, requestPage, startClass } from '../../support/sharing'

test('a request for a name gives no access, and admitting one of two requests declines the other', async () => {
  const { host, origin, joinUrl, listStudents } = await startClass()
  const requestAda = () => requestPage(joinUrl, { form: { name: 'Ada' } })
  const [impostor, ada] = [await requestAda(), await requestAda()]
  const [impostorToken, adaToken] = [impostor, ada].map(({ cookie }) => cookie.split('=')[1])
  const getStatus = async (token) => (await createCaller(origin, token).call('tasks/get', { id: 'x' })).status
  expect(await getStatus(adaToken)).toBe(401)
  const { joinRequests } = (await listStudents())[0]
  expect(joinRequests.map(({ conflict }) => conflict)).toEqual(['name', 'name'])
  expect((await requestPage(joinUrl, { cookie: ada.cookie })).html).toContain(`>${joinRequests[1].confirmationCode}<`)

  await host.call('sharing.admit', { requestIds: [joinRequests[1].id, joinRequests[0].id] })
  expect([await getStatus(impostorToken), await getStatus(adaToken)]).toEqual([401, 200])
  expect((await requestPage(joinUrl, { cookie: impostor.cookie })).html).toContain('declined your request')
  expect(await requestAda()).toMatchObject({
    status: 400,
    cookie: undefined,
    html: expect.stringContaining('already joined'),
  })
})

// Only Linux has every address of 127.0.0.0/8 by default.
test.runIf(process.platform === 'linux')(
  'a device that requests a second name is flagged, and cannot block a name',
  async () => {
    const { joinUrl, listStudents } = await startClass({ names: 'Ada\nBo\nCy' })
    const requestName = (name, localAddress) => requestPage(joinUrl, { form: { name }, localAddress })
    await requestName('Ada', '127.0.0.2')
    await requestName('Bo', '127.0.0.2')
    await requestName('Cy', '127.0.0.3')
    expect((await listStudents()).map(({ joinRequests }) => joinRequests[0].conflict)).toEqual([
      'address',
      'address',
      undefined,
    ])
    for (const expectedStatus of [303, 303, 400])
      expect((await requestName('Ada', '127.0.0.2')).status).toBe(expectedStatus)
    expect((await requestName('Ada', '127.0.0.4')).status).toBe(303)
  },
)

test('a typed token opens the student’s page on another device', async () => {
  const { joinUrl, joinAs } = await startClass()
  const { token } = await joinAs('Ada')
  const submitToken = (typedToken) => requestPage(joinUrl, { form: { action: 'use-token', token: typedToken } })
  expect((await submitToken(token.slice(1))).html).toContain('That token is not valid')
  const { cookie } = await submitToken(token.toUpperCase().replaceAll('-', ' '))
  expect(readToken((await requestPage(joinUrl, { cookie })).html)).toBe(token)
})

test('the page escapes names, follows the browser’s language, and needs the link, its Host and its Origin', async () => {
  const { origin, joinUrl } = await startClass({ names: '<b>"Ada"</b>\n李雷' })
  const { html } = await requestPage(joinUrl, { headers: { 'accept-language': 'zh-CN,zh;q=0.9' } })
  expect(html).toContain('选择你的姓名')
  expect(html).not.toContain('<b>')
  expect(decodeHtml(html)).toContain('<b>"Ada"</b>')
  expect(await requestPage(`${origin}/abcd-efgh`)).toMatchObject({
    status: 404,
    html: expect.not.stringContaining('李雷'),
  })
  expect((await requestPage(joinUrl, { headers: { host: 'example.com' } })).status).toBe(403)
  expect(
    (await requestPage(joinUrl, { form: { name: '李雷' }, headers: { origin: 'http://example.com' } })).status,
  ).toBe(403)
  expect(await requestPage(joinUrl, { form: { name: 'x'.repeat(5000) } })).toMatchObject({
    status: 413,
    html: expect.not.stringContaining('node_modules'),
  })
})

const EXAMPLE = `耳机 it's """100%s""" $HOME \`id\` \\u000a <b>\n  😀`

for (const [snippetId, program, fileName, requiredProgram] of [
  ['curl', 'sh', 'call.sh', 'curl'],
  ['python', 'python3', 'call.py', 'python3'],
  ['java', 'java', 'Call.java', 'java'],
])
  test.skipIf(spawnSync(requiredProgram, ['--version']).status !== 0)(
    `the ${snippetId} snippets send the card’s example exactly, with and without streaming`,
    { timeout: 120_000 },
    async () => {
      const definition = createScriptedAgent()
      definition.card.skills[0].examples = [EXAMPLE]
      const { joinUrl, joinAs } = await startClass({ definition, agentIds: ['scripted', 'after-sales'] })
      const { html } = await requestPage(joinUrl, { cookie: (await joinAs('Ada')).cookie })
      const outputs = []
      for (const [, code] of html.matchAll(new RegExp(`data-snippet="${snippetId}">([^<]*)`, 'g'))) {
        const path = join(createTempDirectory(), fileName)
        writeFileSync(path, decodeHtml(code))
        const env = { ...process.env, no_proxy: '*', LC_ALL: 'C.UTF-8' }
        outputs.push((await promisify(execFile)(program, [path], { env })).stdout)
      }
      const events = outputs[0].match(/(?<=^data: ).*/gm).map((json) => JSON.parse(json).result)
      expect(events.find((event) => event.artifactUpdate).artifactUpdate.artifact.parts[0].text).toBe(EXAMPLE)
      expect(JSON.parse(outputs[1]).result.task.status.state).toBe('TASK_STATE_COMPLETED')
    },
  )
