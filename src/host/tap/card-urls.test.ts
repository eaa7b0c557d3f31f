import * as fc from 'fast-check'
import { expect, test } from 'vitest'
import { rewriteCardUrls } from './card-urls'

test('rewriting a card changes its endpoint and no other character', async () => {
  const property = fc.property(fc.jsonValue(), fc.nat(4), (metadata, indent) => {
    const formatCard = (url) =>
      JSON.stringify({ metadata, provider: { url: 'http://agent/' }, supportedInterfaces: [{ url }] }, null, indent)
    expect(rewriteCardUrls(formatCard('http://agent/'), true, () => 'http://tap/')).toBe(formatCard('http://tap/'))
  })
  await fc.assert(property)
})
