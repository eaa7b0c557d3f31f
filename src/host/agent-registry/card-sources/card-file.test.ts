import { expect, test } from 'vitest'
import { parseFilePath } from './card-file'

test.for([
  'example.com/card.json',
  'agents.example.com/team/card.json',
  'example.com/.well-known/agent-card.json',
  'localhost/card.json',
  'localhost:8080/card.json',
  '127.0.0.1/card.json',
  '8080/card.json',
  'example.com',
])('%s is an address', (source) => {
  expect(parseFilePath(source)).toBeUndefined()
})

test.for(['card.json', 'weather.v2.json', 'cards/weather.json', 'v1.0/card.json', './example.com/card.json'])(
  '%s is a path, although no file is there',
  (source) => {
    expect(parseFilePath(source)).toBe(source)
  },
)
