// Students' agents on loopback, and a test file that they pass or fail.
import { createNonStreamingFields, startStubAgent, wireEvents } from './stub-agent'

export const HOMEWORK_TEST = `version: 1
agent: hello
tests:
  - name: greets
    turns:
      - send: Hi
        expect: { contains: Hello }
`

/** Passes `check` unless `cardFields` has a fault. `getAnswer` may return a promise, which delays each answer. */
export const startStudentAgent = (getAnswer = () => 'Hello', cardFields = {}) =>
  startStubAgent(
    {
      'message/send': async (reply) => reply.result(wireEvents.task('completed', await getAnswer())),
      'tasks/get': (reply, { params }) =>
        params.id === 'job' ? reply.result(wireEvents.task('completed')) : reply.error(-32001),
      'tasks/cancel': (reply) => reply.error(-32002),
    },
    () => ({ ...createNonStreamingFields(), ...cardFields }),
  )
