/** The variables from which Baton reads a key, a token or a password. Windows ignores the case of a name. */
const SECRET_VARIABLE = /^(?:LLM_API_KEY|TAVILY_API_KEY|BATON_\w*(?:KEY|TOKEN|SECRET|PASSWORD|PASSPHRASE))$/i

/** Returns the environment for a user's agent code: Baton's own, without Baton's secrets. */
export const getProgramEnvironment = (): NodeJS.ProcessEnv =>
  Object.fromEntries(Object.entries(process.env).filter(([name]) => !SECRET_VARIABLE.test(name)))
