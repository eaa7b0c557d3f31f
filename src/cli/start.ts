// The entry point of `npm start`: runs the desktop app, and falls back to `baton serve` if Electron cannot run.
import { runServeCommand } from './commands/serve'
import { runDesktopApp } from './desktop-launcher/run-desktop-app'
import { printProgress } from './terminal/output'
import { reportError } from './terminal/run-command'

async function startApp(): Promise<void> {
  const result = await runDesktopApp()
  if (result.kind === 'exited') {
    process.exitCode = result.exitStatus
    return
  }
  printProgress(`${result.reason}, so Baton is served for a browser.`)
  if (result.details) printProgress(result.details)
  await runServeCommand({})
}

startApp().catch(reportError)
