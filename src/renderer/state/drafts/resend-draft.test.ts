import { expect, test } from 'vitest'
import { maskResendFields } from './resend-draft'

const recordedFields = {
  method: 'POST',
  url: 'http://127.0.0.1:9/a2a',
  headerText: 'X-Tenant: north\nAuthorization: Bearer MASKED_0123abcd',
  body: '{}',
}

test('the draft of a resent request has a placeholder for each typed credential, and keeps the other edits', () => {
  const draft = maskResendFields(
    {
      method: 'PUT',
      url: 'http://user:SECRET1@127.0.0.1:9/a2a?api_key=SECRET2&page=2',
      headerText: `${recordedFields.headerText}\nX-Custom: SECRET3\nSECRET4\nAccept: text/plain`,
      body: '{"config":{"token":"SECRET5"},"parts":[{"text":"你好"}]}',
    },
    recordedFields,
  )
  expect(JSON.parse(JSON.stringify(draft).replaceAll(/MASKED_(?!0123abcd)\w{8}/g, '*'))).toEqual({
    method: 'PUT',
    url: 'http://user:*@127.0.0.1:9/a2a?api_key=*&page=2',
    headerText: `${recordedFields.headerText}\nX-Custom: *\nAccept: text/plain`,
    body: '{"config":{"token":"*"},"parts":[{"text":"你好"}]}',
  })
})
