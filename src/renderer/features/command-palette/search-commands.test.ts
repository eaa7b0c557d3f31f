import { expect, test } from 'vitest'
import { searchCommands } from './search-commands'

const createCommands = (titles, group) => Object.entries(titles).map(([id, title]) => ({ id, title, group }))
const commands = [
  ...createCommands({ 'flow.open.rerun': 'Open Rerunning', 'run.start': 'Run the flow', launch: 'Open 🚀' }, 'Flows'),
  ...createCommands(
    {
      'lesson.14-versions': 'Lesson 14: 0.3 and 1.0',
      'lesson.13-push': 'Lesson 13: Push notifications',
      'lesson.03-objects': 'Lesson 3: Message, Task, Artifact, Part',
      'lesson.01-card': 'Lesson 1: The card comes first',
    },
    'Lessons',
  ),
]
const search = (query, candidates = commands) => searchCommands(candidates, query).map(({ id }) => id)

test.each([
  ['lesson 3', 'lesson.03-objects'],
  ['Lesson3', 'lesson.03-objects'],
  ['lesson 1', 'lesson.01-card'],
  ['0.3', 'lesson.14-versions'],
  ['notif push', 'lesson.13-push'],
  ['run', 'run.start'],
  ['🚀', 'launch'],
])('the best match of %j is %s', (query, id) => expect(search(query)[0]).toBe(id))

test.each(['第3课', '课程 3', 'lesson 3', '第３课'])('%j finds the third lesson among Chinese titles', (query) => {
  const titles = { 'lesson.14-versions': '第 14 课：0.3 与 1.0', 'lesson.03-objects': '第 3 课：消息与任务' }
  expect(search(query, createCommands(titles, '课程'))[0]).toBe('lesson.03-objects')
})

test('an empty query keeps every command in order, and every token of another query must match', () => {
  expect(searchCommands(commands, ' ')).toEqual(commands)
  expect(search('push card')).toEqual([])
})
