import { defineText } from '../../i18n/i18n'

export const useMockBadgeText = defineText(
  'mock-badge',
  {
    enabled: 'Mock on',
    enabledHint: 'Baton calls this agent’s mock instead of the agent.',
    answered: 'Mock',
    answeredHint: 'A mock replayed this response. The real agent was not called.',
  },
  {
    enabled: '模拟已开启',
    enabledHint: 'Baton 调用的是这个智能体的模拟，而不是智能体本身。',
    answered: '模拟',
    answeredHint: '这个响应由模拟回放，没有调用真实的智能体。',
  },
)
