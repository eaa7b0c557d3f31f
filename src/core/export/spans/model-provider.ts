/** The well-known values of `gen_ai.provider.name`, by the host of the provider's API. */
const providerHosts: [RegExp, string][] = [
  [/(?:^|\.)api\.openai\.com$/, 'openai'],
  [/\.openai\.azure\.com$/, 'azure.ai.openai'],
  [/\.ai\.azure\.com$/, 'azure.ai.inference'],
  [/^api\.anthropic\.com$/, 'anthropic'],
  [/^generativelanguage\.googleapis\.com$/, 'gcp.gemini'],
  [/aiplatform\.googleapis\.com$/, 'gcp.vertex_ai'],
  [/^bedrock[\w.-]*\.amazonaws\.com$/, 'aws.bedrock'],
  [/^api\.cohere\.(?:com|ai)$/, 'cohere'],
  [/^api\.deepseek\.com$/, 'deepseek'],
  [/^api\.groq\.com$/, 'groq'],
  [/^api\.mistral\.ai$/, 'mistral'],
  [/^api\.moonshot\.(?:ai|cn)$/, 'moonshot_ai'],
  [/^api\.perplexity\.ai$/, 'perplexity'],
  [/^api\.x\.ai$/, 'x_ai'],
  [/^ollama\.com$/, 'ollama'],
]

const OLLAMA_PORT = '11434'

/** Many servers have OpenAI's API, so one that is not listed is named by its host. */
export function getProviderName(url: string): string {
  const { hostname = '', host = '_OTHER', port } = URL.parse(url) ?? {}
  const knownProvider = providerHosts.find(([pattern]) => pattern.test(hostname))?.[1]
  return knownProvider ?? (port === OLLAMA_PORT ? 'ollama' : host)
}
