// The join page's copy buttons, and its wait for the teacher's decision.
const POLL_INTERVAL_MS = 1000
const COPIED_DURATION_MS = 1500

function copyCode(button, defaultText) {
  getSelection().selectAllChildren(button.closest('.copyable').querySelector('code'))
  // `navigator.clipboard` exists only on HTTPS. If copying fails, the text stays selected.
  if (!document.execCommand('copy')) return
  getSelection().removeAllRanges()
  button.textContent = button.dataset.copiedText
  setTimeout(() => button.replaceChildren(defaultText), COPIED_DURATION_MS)
}

async function pollStatus(section) {
  const status = await fetch(section.dataset.statusPath)
    // Status 404 means that sharing was started again, with another link.
    .then((response) => (response.status === 404 ? { isWaiting: false } : response.json()))
    .catch(() => undefined)
  section.querySelector('.error').hidden = status !== undefined
  if (status?.isWaiting === false) location.reload()
  else setTimeout(pollStatus, POLL_INTERVAL_MS, section)
}

for (const button of document.querySelectorAll('[data-copied-text]')) {
  const defaultText = button.textContent
  button.addEventListener('click', () => copyCode(button, defaultText))
}

const waitingSection = document.querySelector('[data-status-path]')
if (waitingSection) void pollStatus(waitingSection)
