import { readdirSync, readFileSync } from 'node:fs'
import * as fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { startFakeModel } from '../../../tests/support/fake-model'
import { hostAgent, createUserMessage } from '../../../tests/support/hosted-agent'
import { getTaskText } from '../../../tests/support/tasks'
import { researcher } from '../researcher/researcher'
import { parseSourceMaterial } from '../shared/sources/source-material'
import { splitSentences } from '../shared/text/plain-text'
import { writer } from './writer'

const hostWriter = (model) => hostAgent(writer, { getModelConfig: () => model?.config })
const runResearcher = async (topic) => (await hostAgent(researcher)).send(topic)
const writeDraft = async (text, model) => getTaskText(await (await hostWriter(model)).send(text))
const writeDraftFromParts = async (parts) => getTaskText(await (await hostWriter()).send('', { parts }))
const citedNotes = 'Cats purr [1].\n\n## Sources\n\n1. [Cats](https://example.org/cats)\n'

describe('with no model', () => {
  test('research becomes a titled draft with a summary, key points, points to note and its sources', async () => {
    const draft = await writeDraft(getTaskText(await runResearcher('What is RAG?')))
    expect(draft.match(/^#.*/gm)).toEqual([
      '# Retrieval-augmented generation (RAG)',
      '## Summary',
      '## Key points',
      '## Points to note',
      '## Sources',
    ])
    expect(draft).toContain('## Summary\n\nRetrieval-augmented generation (RAG) searches a knowledge base')
    expect(draft).toMatch(/\n- \*\*How RAG retrieves passages:\*\* A RAG system.* \[1\]\n- \*\*RAG inside/)
    expect(draft).toContain('## Points to note\n\n- RAG can reduce hallucination, but')
    expect(draft).not.toContain('quoted from')
  })

  test.each([
    ['What is an Agent Card?', 'The Agent Card'],
    ['LangGraph vs CrewAI', 'LangGraph vs CrewAI'],
    ['What are LangGraph and CrewAI?', 'CrewAI and LangGraph'],
    ['oauth between agents', 'OAuth between agents'],
    ['How do I cancel a task?', 'How to cancel a task'],
    ['Cancel a long running task', 'Cancel a long running task'],
    ['When did A2A 1.0 come out?', 'Release timeline'],
    ['帮我写一篇 Spring AI Alibaba 集成 Nacos 的实践文章', 'Spring AI Alibaba 集成 Nacos'],
    ['智能体之间怎么做鉴权', '智能体之间如何做鉴权'],
  ])('the draft on "%s" has the title "%s"', async (topic, title) => {
    expect((await writeDraft(getTaskText(await runResearcher(topic)))).split('\n')[0]).toBe(`# ${title}`)
  })

  test.each([
    ['LangGraph vs CrewAI', /^CrewAI is a Python.* \[1\] LangGraph is LangChain's.* \[2\]$/],
    ['How does an A2A task move from submitted to completed?', /^A task begins.*`working`.*ends in `completed`/],
  ])('the summary on "%s" has a statement on each part of the topic', async (topic, expected) => {
    const draft = await writeDraft(getTaskText(await runResearcher(topic)))
    expect(/## Summary\n\n(.*)/.exec(draft)[1]).toMatch(expected)
  })

  test('it streams one appended artifact, in the language of the input', async () => {
    const message = createUserMessage(getTaskText(await runResearcher('A2A 流式传输')))
    const events = (await (await (await hostWriter()).call('message/stream', { message })).text()).match(
      /(?<=^data: ).*/gm,
    )
    const chunks = events.map((data) => JSON.parse(data).result).filter(({ kind }) => kind === 'artifact-update')
    expect(chunks.length).toBeGreaterThan(20)
    expect(new Set(chunks.map(({ artifact }) => artifact.artifactId)).size).toBe(1)
    expect(chunks.map(({ append }) => !!append)).toEqual(chunks.map((_, index) => index > 0))
    expect(chunks.at(-1).lastChunk).toBe(true)
    expect(chunks.map(({ artifact }) => artifact.parts[0].text).join('')).toMatch(/未使用模型[^]*## 要点[^]*## 来源/)
  })

  test.each(['en', 'zh'])(
    'a draft on each %s note has every sentence of the research exactly once',
    async (language) => {
      const [researchAgent, writerAgent] = [await hostAgent(researcher), await hostWriter()]
      const getSentences = (text, linePattern) =>
        (text.match(linePattern) ?? [])
          .flatMap((line) => splitSentences(line.replace(/^[>-] (?:\*\*.*?\*\* )?| ?\[\d+\]/g, '')))
          .map((sentence) => sentence.trim())
          .sort()
      for (const file of readdirSync(`resources/library/${language}`)) {
        const [, title] = /^# (.+)/m.exec(readFileSync(`resources/library/${language}/${file}`, 'utf8'))
        const research = getTaskText(await researchAgent.send(language === 'zh' ? `介绍一下${title}` : title))
        const draft = getTaskText(await writerAgent.send(research))
        expect(getSentences(draft, /^.*\[\d+\]$/gm)).toEqual(getSentences(research, /^> .*/gm))
        expect(draft).toMatch(/^## (Summary|摘要)$/m)
      }
    },
  )

  test('sections of two sources on one theme are grouped', async () => {
    const draft = await writeDraft(getTaskText(await runResearcher('Secure an A2A agent in production')))
    expect(draft).toMatch(
      /## Security and authentication\n\n(?:- .*\n)*- \*\*Security risks.*\[1\]\n- \*\*Securing a production deployment.*\[2\]/,
    )
    expect(await writeDraft(draft)).toBe(draft)
  })

  test('a sentence in two sources appears once, with both citations', async () => {
    const draft = await writeDraft(
      '# Cats\n\n## Sound\n\n> Cats purr. Kittens mew. [1]\n\n## Rest\n\n> Lions nap. Cats purr. [2]\n\n## Sources\n\n1. A\n2. B',
    )
    expect(draft.match(/.*Cats purr.*/g)).toEqual(['Cats purr. [1][2] Lions nap. [2]'])
  })

  test('a short statement under two headings is kept under both', async () => {
    expect(await writeDraft('# Votes\n\n## Ada\n\nApproved.\n\n## Bo\n\nApproved.')).toContain(
      '## Ada\n\nApproved.\n\n## Bo\n\nApproved.',
    )
  })

  test('subheadings with no text and an index at the end of a line are unchanged', async () => {
    const body = '## Monday\n\n### Budget\n\n### Hiring\n\n## Code\n\n- Read rows[3]'
    expect(await writeDraft(`# Agenda\n\n${body}`)).toContain(body)
  })

  test('the summary of a single passage is the sentence that answers the question', async () => {
    const draft = await writeDraft(getTaskText(await runResearcher('When did A2A 1.0 come out?')))
    expect(draft).toContain('## Summary\n\nVersion 1.0, the first stable release')
  })

  test.each(['Write a blog post about cats', '帮我写一篇关于猫的文章'])(
    '"%s" has no material, so it asks',
    async (text) => {
      expect((await (await hostWriter()).send(text)).status.state).toBe('input-required')
    },
  )

  test('a draft sent back as input is returned unchanged', async () => {
    const draft = await writeDraft(getTaskText(await runResearcher('A2A and MCP')))
    expect(await writeDraft(draft)).toBe(draft)
  })

  test('plain notes get a title and sections, and keep all their text', async () => {
    const draft = await writeDraft(
      'Launch notes. Version 2.5 opens on Monday.\r\n\r\nBilling is late.\r\n\r\n```\r\nrows[3]\r\n\r\n# no heading\r\n```',
    )
    expect(draft).toMatch(/^# Launch notes\n/)
    expect(draft).toContain(
      '- Version 2.5 opens on Monday.\n\n## Details\n\nBilling is late.\n\n```\nrows[3]\n\n# no heading\n```',
    )
  })

  test("the Researcher's data part is ignored beside its text part, and used when it is the only part", async () => {
    const { parts } = (await runResearcher('What is an Agent Card?')).artifacts[0]
    expect(await writeDraftFromParts(parts)).toBe(await writeDraftFromParts([parts[0]]))
    expect(await writeDraftFromParts([parts[1]])).toMatch(
      /^# What is an Agent Card\?[^]*JSON document[^]*\[1\]\n\n## Sources\n\n1\. The Agent Card/,
    )
  })

  test('other data parts and text files are rendered as Markdown', async () => {
    const file = {
      kind: 'file',
      file: { name: 'n.txt', mimeType: 'text/plain', bytes: Buffer.from('\ufeffFrom a file.').toString('base64') },
    }
    expect(await writeDraftFromParts([{ kind: 'data', data: { signups: 50 } }, file])).toContain(
      '- **signups:** 50\n\nFrom a file.',
    )
  })
})

test('citations are renumbered with their sources when results are concatenated', async () => {
  const result = fc.uniqueArray(fc.integer({ min: 0, max: 9 }), { minLength: 1, maxLength: 5 })
  const formatResearchResult = (pages) =>
    `# T\n\n${pages.map((page, index) => `Page${page} [${index + 1}].`).join(' ')}\n\n## Sources\n\n${pages.map((page, index) => `${index + 1}. [P](https://e.org/${page})`).join('\n')}`
  await fc.assert(
    fc.asyncProperty(fc.array(result, { minLength: 1, maxLength: 4 }), async (results) => {
      const { notes, sources } = await parseSourceMaterial([
        { kind: 'text', text: results.map(formatResearchResult).join('\n\n') },
      ])
      const claims = [...notes.matchAll(/Page(\d) \[(\d+)\]/g)]
      expect(claims.map(([, , sourceNumber]) => sources[sourceNumber - 1])).toEqual(
        results.flat().map((page) => `[P](https://e.org/${page})`),
      )
      expect(sources).toHaveLength(new Set(results.flat()).size)
    }),
  )
})

describe('with a model', () => {
  test('a token is streamed before the model sends the next one', async () => {
    const nextToken = Promise.withResolvers()
    const model = await startFakeModel(async function* () {
      yield '# Cats'
      await nextToken.promise
      yield ' purr'
    })
    const response = await (await hostWriter(model)).call('message/stream', { message: createUserMessage(citedNotes) })
    let receivedText = ''
    for await (const text of response.body.pipeThrough(new TextDecoderStream())) {
      receivedText += text
      if (receivedText.includes('# Cats')) nextToken.resolve()
    }
    expect(receivedText).toContain('completed')
  })

  test('invented citations and links are removed even when split across tokens, and the real sources are added', async () => {
    const model = await startFakeModel(() => [
      ...'Purr [1], bark [2], [see](https://made.up).\n\n## Sources\n1. Made up',
    ])
    expect(await writeDraft(citedNotes, model)).toMatch(
      /^Purr \[1\], bark, see\.\s+## Sources\n\n1\. \[Cats\]\(https:\/\/example.org\/cats\)\n$/,
    )
  })

  test('reasoning with only a closing tag is removed from the artifact', async () => {
    const nextToken = Promise.withResolvers()
    const model = await startFakeModel(async function* () {
      yield 'Let me plan.'
      await nextToken.promise
      yield '</think>\n\n# Cats'
    })
    const agent = await hostWriter(model)
    const { result } = await agent.rpc('message/send', {
      message: createUserMessage('Cats'),
      configuration: { blocking: false },
    })
    const getDraftText = async () =>
      (await agent.rpc('tasks/get', { id: result.id })).result.artifacts?.[0]?.parts[0].text
    await expect.poll(getDraftText).toBe('Let me plan.')
    nextToken.resolve()
    await expect.poll(getDraftText).toBe('# Cats')
  })

  test('the warning that research has no sources is kept', async () => {
    const model = await startFakeModel()
    const agent = await hostAgent(researcher, { getModelConfig: () => model.config })
    const taskWithoutSources = await agent.send('sourdough')
    expect(await writeDraft(getTaskText(taskWithoutSources), await startFakeModel())).toContain("model's own knowledge")
  })

  test('an empty reply is a failure', async () => {
    expect(await writeDraft(citedNotes, await startFakeModel(() => ''))).toContain('no usable text')
  })

  test('canceling the task aborts the model request', async () => {
    const model = await startFakeModel(async function* () {
      yield 'Start'
      await new Promise(() => {})
    })
    const agent = await hostWriter(model)
    const { result } = await agent.rpc('message/send', {
      message: createUserMessage(citedNotes),
      configuration: { blocking: false },
    })
    await expect.poll(() => model.requests.length).toBe(1)
    expect((await agent.rpc('tasks/cancel', { id: result.id })).result.status.state).toBe('canceled')
    await model.requests[0].closed
  })
})
