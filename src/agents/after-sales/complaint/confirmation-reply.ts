// Reads the reply to a question that the customer answers with yes or no.
import { normalizeWords } from '../text/normalize'
import { compilePhrases } from '../text/phrases'

/** These stand for "no" and "yes" in the stored text, which the rules and a model read without the agent's questions. */
export const replyStatements = {
  incident: { denied: 'nothing happened to the item', confirmed: 'the item had an accident' },
  item: { denied: 'this is not about the ordered item', confirmed: 'this is about the ordered item' },
  presence: { denied: 'the item has no such fault', confirmed: 'the item has this fault now' },
}
export type Confirmation = keyof typeof replyStatements

export const isConfirmation = (question: string | undefined): question is Confirmation =>
  question !== undefined && question in replyStatements

const DENIAL_PATTERN = compilePhrases(`
  ^(no+|n$|nope|nah|none|never$|not (at all|that i know( of)?)|nothing( (like that|at all|(has )?happened( to (it|them))?))?)(?! (idea|clue|sound|light|power))
  ^(just |only )?normal use, ^(i|it|they) (did|have|has|was|were|is|are|do|does) not$, ^not (really|now|any ?more), ^(i |it |they )?((have|has|was|were) )?(never|not) (been )?(dropped|wet)
  ^(都|并|真的?|从来|完全|绝对)?(没有|没|否|无|不是)(发生)?过?[啊呀的]?(?![一-龥]), ^(都|从来)?没有?(?=[摔碰磕进]), ^(就是|都是|一直)?正常使用
`)
const CONFIRMATION_PATTERN = compilePhrases(`
  ^(yes|yeah|yep|yup|y$|correct|exactly|that is (right|correct)|afraid so|(it|they) (did|was|were|is|are|do|does|has|have)$)
  ^(是的?|对的?|还?有的?|有过|嗯+|没错)[啊呀]?(?![一-龥])
`)

/** Returns `reply` after the statement that its opening "no" or "yes" stands for. The rest can still contradict it. */
export function expandReply(question: Confirmation, reply: string): string {
  const words = normalizeWords(reply)
  const { confirmed, denied } = replyStatements[question]
  if (CONFIRMATION_PATTERN.test(words)) return `${confirmed}\n${reply}`
  return DENIAL_PATTERN.test(words) ? `${denied}\n${reply}` : reply
}
