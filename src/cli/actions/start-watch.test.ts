import { expect, test } from 'vitest'
import { formatCommandTitle } from './start-watch'

test.each([
  [['/venv/bin/python', '-m', 'desk.main', 'hunter2'], 'python -m desk.main'],
  [['uv', 'run', '前台.py', '--api-key', 'hunter2'], 'uv run 前台.py'],
  [['agent', '--token', 'hunter2'], 'agent'],
  [['env', 'API_KEY=hunter2', 'node', 'desk.js'], 'env'],
  [['sh', '-c', 'API_KEY=hunter2 node desk.js'], 'sh'],
])('the title of %j is "%s"', (commandLine, expected) => {
  expect(formatCommandTitle(commandLine)).toBe(expected)
})
