// `npm run dev`: starts the host behind a Vite server, which reloads the window's modules when they change.
import { once } from 'node:events'
import react from '@vitejs/plugin-react'
import { createServer } from 'vite'
import { createHost } from '../src/host/host'
import { startWebServer } from '../src/host/api/web-server'

// Code in development must not write to the user's real data directory.
const host = await createHost({ dataDir: process.env.BATON_DATA_DIR || '.dev-data' })
const windowServer = await startWebServer(host)
const { origin, hash } = new URL(windowServer.url)

const vite = await createServer({
  configFile: false,
  root: 'src/renderer',
  plugins: [react()],
  // The worker's libraries would otherwise be found at its first use, which reloads the page.
  optimizeDeps: { entries: ['index.html', '**/worker.ts'] },
  server: {
    host: '127.0.0.1',
    // viewer.html, the template of the HTML export, comes from the last build.
    proxy: { '/socket': { target: origin, ws: true }, '/imports': origin, '/viewer.html': origin },
  },
})
await vite.listen()
console.log(`Baton is ready, with hot reload. Open ${vite.resolvedUrls?.local[0]}${hash}`)

await once(process, 'SIGINT')
await Promise.all([vite.close(), windowServer.close()])
await host.close()
