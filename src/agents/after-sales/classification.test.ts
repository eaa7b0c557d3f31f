import { readFileSync } from 'node:fs'
import { expect, test } from 'vitest'
import { needsConfirmation } from './complaint/complaint'
import { classifyWithRules } from './complaint/rule-classifier'

const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'))
const orders = readJson('resources/after-sales/orders.json')

/** Returns counts only, so that a failure does not show a held-out message to someone who tunes the vocabulary. */
function evaluateMessages(name) {
  const counts = { faultCount: 0, recognizedCount: 0, askedCount: 0, otherCount: 0, falsePositiveCount: 0 }
  // A fixture's own orders are for products that have no vocabulary.
  const { messages, orders: fixtureOrders = [] } = readJson(`tests/fixtures/after-sales/${name}.json`)
  for (const { orderId, text, label } of messages) {
    const order = [...orders, ...fixtureOrders].find(({ id }) => id === orderId)
    const complaint = classifyWithRules(`${orderId}\n${text}`, order)
    counts[label === 'quality-fault' ? 'faultCount' : 'otherCount']++
    if (needsConfirmation(complaint) && label === 'quality-fault') counts.askedCount++
    if (complaint === 'quality-fault') counts[label === 'quality-fault' ? 'recognizedCount' : 'falsePositiveCount']++
  }
  return counts
}

test.each([
  ['tuning', 0.92, 0.98],
  ['tuning-voices', 0.88, 0.96],
])(
  'in %s.json, there is no false fault, and the recall is %d at once and %d with a question',
  (name, minRecall, minAskedRecall) => {
    const { faultCount, recognizedCount, askedCount, falsePositiveCount } = evaluateMessages(name)
    expect(falsePositiveCount).toBe(0)
    expect(recognizedCount / faultCount).toBeGreaterThanOrEqual(minRecall)
    expect((recognizedCount + askedCount) / faultCount).toBeGreaterThanOrEqual(minAskedRecall)
  },
)

// These are the counts in docs/agents.md. Do not read held-out.json, or tune the rules to it.
test('the result on held-out.json is no worse than documented', () => {
  const counts = evaluateMessages('held-out')
  expect(counts).toMatchObject({ faultCount: 50, otherCount: 50, falsePositiveCount: 0 })
  expect(counts.recognizedCount).toBeGreaterThanOrEqual(48)
  expect(counts.recognizedCount + counts.askedCount).toBe(50)
})

test.each([
  ['The intercom crackles', 'unconfirmed-item'],
  ['I also have a gamepad. It keeps disconnecting.', 'unconfirmed-item'],
  ['no sound from the intercom', 'unconfirmed-item'],
  ['对讲机有杂音', 'unconfirmed-item'],
  ['They were cutting out yesterday', 'unconfirmed-fault'],
  ['耳机坏了可以退款吗', 'unconfirmed-fault'],
  ['Left bud is dead, what then? Just asking', 'unconfirmed-fault'],
  ['One side is silent, but only in one song', 'unconfirmed-fault'],
  ['Lots of buyers report that the left bud dies', 'unconfirmed-fault'],
  ['低音发闷，不是我喜欢的风格', 'unconfirmed-fault'],
  ['杂音是视频本身的', 'unconfirmed-fault'],
  ['The intercom crackles\nThe left earbud crackles', 'quality-fault'],
  ['The left earbud crackles\nThe intercom crackles too', 'quality-fault'],
  ['The left earbud crackles\nnever mind\nThe intercom crackles', 'withdrawn'],
])('a fault needs positive evidence and no competing evidence: %j is %s', (text, expected) => {
  expect(classifyWithRules(text, orders[0])).toBe(expected)
})

test.each([
  ['My umbrella is broken', 'quality-fault'],
  ['雨伞坏了', 'quality-fault'],
  ['My keyboard is broken', 'other-item'],
])('for a product with no vocabulary, "%s" is %s', (text, expected) => {
  expect(classifyWithRules(text, { id: 'B2001', product: { en: 'Folding umbrella', zh: '雨伞' } })).toBe(expected)
})

test.each([
  [{ en: 'Electric fan', zh: '电风扇' }, '风扇不转了', 'quality-fault'],
  [{ en: '电风扇', zh: '电风扇' }, 'The blades will not spin', 'quality-fault'],
  [{ en: '蓝牙耳机', zh: '蓝牙耳机' }, 'The left earbud is muffled', 'quality-fault'],
  [{ en: 'Backpack (30 L)', zh: '背包' }, 'My backpack is torn', 'quality-fault'],
  [{ en: 'Backpack', zh: '背包' }, '面包机坏了', 'other-item'],
  [{ en: '42', zh: '42' }, 'My fridge is broken', 'other-item'],
])('for the product %j, "%s" is %s', (product, text, expected) => {
  expect(classifyWithRules(text, { id: 'B2001', product })).toBe(expected)
})

test.each([
  ['the earbdus are not chargin', 'quality-fault'],
  ['i droped them and they are borken', 'customer-damage'],
  ['I was at the museum and the left one went silent', 'quality-fault'],
  ['I was at the museum and now the case is cracked', 'unexplained-fault'],
  ['They sound great, but they keep rebooting', 'quality-fault'],
  ['One of my earphones has no sound.', 'quality-fault'],
  ['dead on arrival', 'quality-fault'],
  ['They keep surprising me, brilliant', 'no-fault'],
])('"%s" is %s', (text, expected) => expect(classifyWithRules(text, orders[0])).toBe(expected))

test.each([
  ['Maybe it is faulty, maybe I set it up wrong\nI checked, and the left one has no sound', 'quality-fault'],
  ['The left one crackles after I wore them in a thunderstorm\nThe left one crackles', 'unexplained-fault'],
])('a later symptom overrides a doubt, but not a possible cause: %j is %s', (text, expected) => {
  expect(classifyWithRules(text, orders[0])).toBe(expected)
})

test('no sequence of messages without a fault is classified as one', () => {
  // The pair count is quadratic in the message count.
  const messages = readJson('tests/fixtures/after-sales/tuning.json').messages.slice(0, 200)
  const labels = ['no-fault', 'question', 'preference', 'unclear']
  for (const order of orders) {
    const texts = messages
      .filter(({ orderId, label }) => orderId === order.id && labels.includes(label))
      .map(({ text }) => text)
    const pairs = texts.flatMap((first) => texts.map((second) => `${first}\n${second}`))
    expect(pairs.filter((words) => classifyWithRules(words, order) === 'quality-fault')).toEqual([])
  }
})

test.each([
  ['They went on a little adventure in my jeans and now the left one is silent', 'A1001'],
  ['Left bud has no sound. It spent the night in the compost.', 'A1001'],
  ['No sound on the left. I did poke a needle in the mesh to clean it.', 'A1001'],
  ['no sound after the paintball weekend', 'A1001'],
  ['The case cracked under my boot', 'A1001'],
  ["won't charge. Might be the sunscreen that oozed over the contacts", 'A1001'],
  ['My flatmate hangs his coats on the arm and it droops', 'A1005'],
  ['I stuck a 200 watt bulb in and it started smoking', 'A1005'],
  ['耳机从鱼缸里捞出来就连不上了', 'A1001'],
  ['左耳不响了，昨天在火锅里涮了一下', 'A1001'],
  ['接了个电瓶试试，冒烟了', 'A1005'],
  ['灯罩在蜡烛旁边烤变形了', 'A1005'],
])('the event in "%s" is in no vocabulary, so the fault is unexplained', (text, orderId) => {
  expect(
    classifyWithRules(
      text,
      orders.find(({ id }) => id === orderId),
    ),
  ).toBe('unexplained-fault')
})

test.each([
  "The left earbud won't charge. I've cleaned the contacts and reset them, no luck.",
  "Touch controls are unresponsive and it's driving me mad",
  'battery only lasts 40 minutes, the ad promised 8 hours',
  '音质还行，就是老断连，太影响体验了',
  '左边充不上电，擦了触点还是不行',
])('the remark in "%s" is not an event', (text) => expect(classifyWithRules(text, orders[0])).toBe('quality-fault'))
