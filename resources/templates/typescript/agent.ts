import { AgentCard, Task, TaskArtifactUpdateEvent, TaskStatusUpdateEvent } from '@a2a-js/sdk'
import {
  AgentEvent,
  DefaultRequestHandler,
  InMemoryTaskStore,
  type AgentExecutor,
  type ExecutionEventBus,
} from '@a2a-js/sdk/server'
import { agentCardHandler, jsonRpcHandler, UserBuilder } from '@a2a-js/sdk/server/express'
import express from 'express'

const HOST = '127.0.0.1'
const PORT = Number(process.env.PORT ?? 9999)
const AGENT_URL = `http://${HOST}:${PORT}/`
const TEXTS_WITHOUT_NAME = ['', 'hello', 'hi', '你好']

const card = AgentCard.fromJSON({
  name: 'my-agent',
  description: 'Greets you by name.',
  version: '0.1.0',
  supportedInterfaces: [{ url: AGENT_URL, protocolBinding: 'JSONRPC', protocolVersion: '1.0' }],
  capabilities: { streaming: true },
  defaultInputModes: ['text/plain'],
  defaultOutputModes: ['text/plain'],
  skills: [{ id: 'greet', name: 'Greet', description: 'Greets a name.', tags: ['greeting'], examples: ['Ada'] }],
})

const taskStore = new InMemoryTaskStore()
/** `cancelTask` receives only the task's id, and a status update also needs the id of its context. */
const contextIdByTaskId = new Map<string, string>()

/** Ends the turn. `text` is the agent's message to the client. */
function publishFinalStatus(eventBus: ExecutionEventBus, taskId: string, state: string, text?: string): void {
  const contextId = contextIdByTaskId.get(taskId)
  const message = text && { role: 'ROLE_AGENT', messageId: crypto.randomUUID(), taskId, contextId, parts: [{ text }] }
  const status = { state, message, timestamp: new Date().toISOString() }
  eventBus.publish(AgentEvent.statusUpdate(TaskStatusUpdateEvent.fromJSON({ taskId, contextId, status })))
  eventBus.finished()
}

const executor: AgentExecutor = {
  // Called for each message. The reply to a question has the same `taskId` as the message that caused the question.
  async execute({ userMessage, taskId, contextId, task }, eventBus) {
    contextIdByTaskId.set(taskId, contextId)
    const workingTask = Task.fromJSON({ id: taskId, contextId, status: { state: 'TASK_STATE_WORKING' } })
    eventBus.publish(AgentEvent.task({ ...workingTask, history: task?.history ?? [userMessage] }))

    const texts = userMessage.parts.map(({ content }) => (content?.$case === 'text' ? content.value : ''))
    const name = texts.join('\n').trim()
    if (TEXTS_WITHOUT_NAME.includes(name.toLowerCase())) {
      publishFinalStatus(eventBus, taskId, 'TASK_STATE_INPUT_REQUIRED', 'What is your name?')
      return
    }

    const artifact = { artifactId: 'greeting', parts: [{ text: `Hello, ${name}!` }] }
    const artifactUpdate = TaskArtifactUpdateEvent.fromJSON({ taskId, contextId, artifact, lastChunk: true })
    eventBus.publish(AgentEvent.artifactUpdate(artifactUpdate))
    publishFinalStatus(eventBus, taskId, 'TASK_STATE_COMPLETED')
  },

  async cancelTask(taskId, eventBus) {
    publishFinalStatus(eventBus, taskId, 'TASK_STATE_CANCELED')
  },
}

const requestHandler = new DefaultRequestHandler(card, taskStore, executor)
const app = express()
app.use('/.well-known/agent-card.json', agentCardHandler({ agentCardProvider: requestHandler }))
app.use('/', jsonRpcHandler({ requestHandler, userBuilder: UserBuilder.noAuthentication }))
app.listen(PORT, HOST, (error) => {
  if (error) throw error
  console.log(`${card.name} is ready at ${AGENT_URL}`)
})
