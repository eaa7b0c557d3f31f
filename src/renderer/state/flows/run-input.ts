// The input of a flow's next run: the text of the prompt field, and the attachments beside it.
import { getPartsText, type Part } from '../../../core/protocol/model'
import type { Flow } from '../../../core/trace/format/flow-schema'
import { convertDraftToMessage, type ComposerDraft } from '../../components/parts/composer-draft'
import type { DraftKey } from '../drafts/draft-store'
import { getMessageDraft } from '../drafts/message-draft'
import { getPrompt } from './run-store'

const MAX_TITLE_LENGTH = 120

export const getAttachmentsKey = (flowId: string): DraftKey => ['flow', flowId, 'attachments']

/** Throws if the data part is not valid JSON. */
export const buildRunInput = (prompt: string, attachments: ComposerDraft): Part[] =>
  convertDraftToMessage({ ...attachments, text: prompt.trim() }).parts

export const getRunInput = (flowId: string, flow: Flow): Part[] =>
  buildRunInput(getPrompt(flowId, flow), getMessageDraft(getAttachmentsKey(flowId)))

export const getRunTitle = (flow: Flow, input: Part[]): string =>
  getPartsText(input).slice(0, MAX_TITLE_LENGTH) || flow.name
