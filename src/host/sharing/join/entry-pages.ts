// The pages that a student sees before being admitted.
import type { Language } from '../../../core/common/localized-text'
import type { JoinRequest, Roster } from '../session/roster'
import { html, renderDocument } from './layout'
import { joinMessages } from './messages'

export type JoinError = 'nameUnavailable' | 'tooManyRequests' | 'unknownToken' | 'accessEnded'

export function renderNamePage(language: Language, roster: Roster, error?: JoinError): string {
  const messages = joinMessages[language]
  const nameButtons = roster.names.map((name) =>
    roster.findStudentByName(name)
      ? html`<button disabled>${name}<small>${messages.joined}</small></button>`
      : html`<button name="name" value="${name}">${name}</button>`,
  )
  const content = html`<p>${messages.chooseNameHint}</p>
    ${error && html`<p class="error" role="alert">${messages[error]}</p>`}
    <form method="post" class="names">${nameButtons}</form>
    <p class="hint">${messages.nameTakenHint}</p>
    <details class="card" ${error === 'unknownToken' && 'open'}>
      <summary>${messages.otherDevice}</summary>
      <form method="post">
        <label for="token">${messages.enterToken}</label>
        <div class="field">
          <input id="token" name="token" required autocomplete="off" autocapitalize="none" spellcheck="false" />
          <button class="primary" name="action" value="use-token">${messages.continue}</button>
        </div>
      </form>
    </details>`
  return renderDocument(language, messages.chooseName, content)
}

/** `join.js` reloads the page when `statusPath` reports that the request has been decided. */
export function renderWaitingPage(language: Language, request: JoinRequest, statusPath: string): string {
  const messages = joinMessages[language]
  const content = html`<p>${messages.waitingHint}</p>
    <section class="card waiting" data-status-path="${statusPath}">
      <h2>${request.name}</h2>
      <p class="confirmation-code">${request.confirmationCode}</p>
      <p class="hint">${messages.confirmationHint}</p>
      <p class="error" role="alert" hidden>${messages.unreachable}</p>
    </section>
    <form method="post"><button name="action" value="withdraw">${messages.withdraw}</button></form>`
  return renderDocument(language, messages.waiting, content)
}

export function renderNotFoundPage(language: Language): string {
  const messages = joinMessages[language]
  return renderDocument(language, messages.notFound, html`<p>${messages.notFoundHint}</p>`)
}
