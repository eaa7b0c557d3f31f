import { existsSync } from 'node:fs'
import { delimiter, join } from 'node:path'

// The headless shell is preferred: the full browser also renders its own interface for each browser context.
const executableNames = [
  'chromium-headless-shell',
  'chromium',
  'chromium-browser',
  'google-chrome',
  'google-chrome-stable',
]
const pathDirectories = (process.env.PATH ?? '').split(delimiter)
const candidatePaths = process.env.CHROMIUM_PATH
  ? [process.env.CHROMIUM_PATH]
  : [
      ...executableNames.flatMap((name) => pathDirectories.map((directory) => join(directory, name))),
      '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
      '/Applications/Chromium.app/Contents/MacOS/Chromium',
      'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
    ]

export const chromiumPath = candidatePaths.find((path) => existsSync(path))

export async function launchChromium() {
  const { chromium } = await import('playwright-core')
  return chromium.launch({ executablePath: chromiumPath, args: ['--disable-gpu', '--disable-quic'] })
}
