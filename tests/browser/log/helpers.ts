import { readFileSync } from 'node:fs'
import { serializeTraceLines } from '../../../src/core/trace/files/native'
import { createAnswerEvents, createRecordedTrace, recordStream } from '../../support/trace-fixtures'
import { selectMenuItem } from '../window/helpers'

export const getRows = (page, name = 'Event log') => page.getByRole('tree', { name }).getByRole('treeitem')
export const getRowWithText = (page, hasText, name = undefined) => getRows(page, name).filter({ hasText })
export const getSelectedRow = (page) => page.getByRole('treeitem', { selected: true })
export const showView = (page, name) =>
  page.getByRole('tablist', { name: 'Views of the trace' }).getByRole('tab', { name }).click()

export const serializeTrace = (trace) => serializeTraceLines(trace.header, trace.records).join('')

/** Returns a trace file with one stream of `chunks` from the `writer` agent. */
export const createStreamTraceFile = (chunks, title = undefined) =>
  serializeTrace(createRecordedTrace((sink) => recordStream(sink, createAnswerEvents(...chunks)), title))

export async function importFile(page, text, name = 'recorded.baton') {
  const chooser = page.waitForEvent('filechooser')
  await selectMenuItem(page, 'More actions', 'Import a trace or HAR file')
  await (await chooser).setFiles({ name, mimeType: 'application/octet-stream', buffer: Buffer.from(text) })
}

export async function startExport(page, format) {
  await page.getByRole('button', { name: /^Export( \d.*)?$/ }).click()
  await page.getByRole('menuitem', { name: format }).click()
}

export async function exportAs(page, format) {
  const download = page.waitForEvent('download')
  await startExport(page, format)
  return readFileSync(await (await download).path(), 'utf8')
}

/** Sends a 0.3 message as an external client, and returns the response body. */
export async function callAgent(url, text, method = 'message/stream') {
  const message = { kind: 'message', role: 'user', messageId: crypto.randomUUID(), parts: [{ kind: 'text', text }] }
  const response = await fetch(url, {
    method: 'POST',
    headers: { 'content-type': 'application/json' },
    body: JSON.stringify({ jsonrpc: '2.0', id: 1, method, params: { message } }),
  })
  return response.text()
}
