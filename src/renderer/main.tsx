import { createRoot } from 'react-dom/client'
// First, so that the styles of the features come after those of the components.
import './components'
import { App } from './app/app'
import { loadHostToken, restoreDrafts } from './app/session'
import { watchAppearance } from './app/shell/appearance'
import { ConnectionErrorPage } from './app/shell/host-notices'
import { startApp } from './app/start'
import { connectHost, waitForHostConnection } from './host-client/host'

const root = createRoot(document.getElementById('root')!)
watchAppearance()

// The socket retries after a failure, so the app can still replace the error page.
void waitForHostConnection().then(async () => {
  await restoreDrafts()
  startApp()
  root.render(<App />)
})
connectHost(loadHostToken()).catch((error: unknown) => root.render(<ConnectionErrorPage error={error} />))
