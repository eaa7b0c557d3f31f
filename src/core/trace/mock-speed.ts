/** A mock keeps the recorded delays of a response, or omits them. */
export const mockSpeeds = ['recorded', 'full'] as const
export type MockSpeed = (typeof mockSpeeds)[number]
