// The routes of the join page. A cookie holds the browser's token, and authorizes only this page.
import type { RequestListener } from 'node:http'
import { join } from 'node:path'
import express, { type ErrorRequestHandler, type Request, type Response } from 'express'
import { FORBIDDEN_HOST_MESSAGE } from '../../../agents/shared/system/loopback'
import type { Language } from '../../../core/common/localized-text'
import type { HostedAgent } from '../../agent-registry/hosted-agent'
import { resourcesDir } from '../../system/installation'
import { sendPlainText } from '../../system/loopback-server'
import { normalizeToken } from '../session/codes'
import type { Roster } from '../session/roster'
import { renderAgentsPage } from './agents-page'
import { renderNamePage, renderNotFoundPage, renderWaitingPage, type JoinError } from './entry-pages'
import { ASSETS_PATH } from './layout'

const COOKIE_NAME = 'baton-token'
const COOKIE_PATTERN = new RegExp(`(?:^|; )${COOKIE_NAME}=([^;]*)`)
const COOKIE_MAX_AGE_MS = 24 * 60 * 60 * 1000

const SECURITY_HEADERS = {
  'Content-Security-Policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'",
  // With `no-referrer`, a form would be sent with `Origin: null`.
  'Referrer-Policy': 'same-origin',
  'X-Content-Type-Options': 'nosniff',
  'Cache-Control': 'no-store',
}

interface JoinAppOptions {
  origin: string
  joinPath: string
  roster: Roster
  requestsPerMinute: number
  listSharedAgents(): HostedAgent[]
  onRosterChange(): void
}

const getCookieToken = ({ headers }: Request): string => COOKIE_PATTERN.exec(headers.cookie ?? '')?.[1] ?? ''

const getFormField = ({ body }: Request, name: string): string => (typeof body?.[name] === 'string' ? body[name] : '')

function getLanguage(request: Request): Language {
  const { lang } = request.query
  if (lang === 'en' || lang === 'zh') return lang
  return request.acceptsLanguages('en', 'zh') === 'zh' ? 'zh' : 'en'
}

export function createJoinApp(options: JoinAppOptions): RequestListener {
  const { origin, joinPath, roster, requestsPerMinute, listSharedAgents, onRosterChange } = options

  function renderPage(request: Request, error?: JoinError): string {
    const language = getLanguage(request)
    const token = getCookieToken(request)
    const student = roster.findStudent(token)
    if (student) return renderAgentsPage(language, { student, origin, requestsPerMinute, agents: listSharedAgents() })
    const joinRequest = roster.findRequest(token)
    if (joinRequest) return renderWaitingPage(language, joinRequest, `${joinPath}/status`)
    return renderNamePage(language, roster, error ?? (token ? 'accessEnded' : undefined))
  }

  /** Returns the browser's new token, which is empty if it withdraws its request. */
  function submitForm(request: Request): { token: string } | JoinError {
    const currentToken = getCookieToken(request)
    if (roster.findStudent(currentToken)) return { token: currentToken }
    const earlierRequest = roster.findRequest(currentToken)
    if (earlierRequest) roster.deleteRequest(earlierRequest.id)
    switch (getFormField(request, 'action')) {
      case 'withdraw':
        return { token: '' }
      case 'use-token':
        return roster.findStudent(normalizeToken(getFormField(request, 'token'))) ?? 'unknownToken'
      default:
        return roster.requestName(getFormField(request, 'name'), request.socket.remoteAddress ?? '')
    }
  }

  function handleForm(request: Request, response: Response): void {
    const result = submitForm(request)
    onRosterChange()
    if (typeof result === 'string') return void response.status(400).send(renderPage(request, result))
    const cookieOptions = { path: joinPath, httpOnly: true, sameSite: 'lax', maxAge: COOKIE_MAX_AGE_MS } as const
    response.cookie(COOKIE_NAME, result.token, cookieOptions).redirect(303, `${joinPath}?lang=${getLanguage(request)}`)
  }

  return express()
    .disable('x-powered-by')
    .use((request, response, next) => {
      if (`http://${request.headers.host}` !== origin) return sendPlainText(response, 403, FORBIDDEN_HOST_MESSAGE)
      if ((request.headers.origin ?? origin) !== origin)
        return sendPlainText(response, 403, `The Origin header must be ${origin}.`)
      response.set(SECURITY_HEADERS)
      next()
    })
    .use(ASSETS_PATH, express.static(join(resourcesDir, 'join')))
    .get(joinPath, (request, response) => {
      // A route matches in any letter case, but the path of a cookie does not.
      if (request.path === joinPath) response.send(renderPage(request))
      else response.redirect(joinPath)
    })
    .post(joinPath, express.urlencoded({ limit: '4kb' }), handleForm)
    .get(`${joinPath}/status`, (request, response) => {
      response.json({ isWaiting: roster.findRequest(getCookieToken(request)) !== undefined })
    })
    .use((request, response) => void response.status(404).send(renderNotFoundPage(getLanguage(request))))
    // Express's own handler would send the stack trace, which has this computer's paths.
    .use(((error: { status?: number }, _request, response, _next) => {
      if (response.headersSent) response.destroy()
      else sendPlainText(response, error.status ?? 500, 'The request could not be processed. Reload the join page.')
    }) satisfies ErrorRequestHandler)
}
