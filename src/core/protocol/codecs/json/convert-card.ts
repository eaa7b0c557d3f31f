// Converts a user's card between the 0.3 and 1.0 layouts, and reports each field that the target layout cannot hold.
import { isObject, type JsonObject } from '../../../common/json'
import { readArray, readObject } from '../../../common/json-fields'
import type { LocalizedText } from '../../../common/localized-text'
import { readCard } from '../../card/card'
import { normalizeCardFieldNames } from '../../card/field-names'
import { encodeCurrentCard, encodeLegacyCard } from './encode-card'

export const cardLayouts = ['1.0', '0.3'] as const
export type CardLayout = (typeof cardLayouts)[number]

export interface ConversionLoss {
  /** The field in the original card. */
  path: string
  text: LocalizedText
}

export interface CardConversion {
  card: JsonObject
  losses: ConversionLoss[]
}

type LossReporter = (path: string, en: string, zh: string) => void

/** In the order of preference for 1.0, whose `OAuthFlows` holds one flow and deprecates the last two. */
const OAUTH_FLOW_NAMES = ['authorizationCode', 'clientCredentials', 'deviceCode', 'implicit', 'password']

const ignoreFinding = (): void => {}

/** A card with the endpoint fields of both layouts, or of neither, has no single layout. */
export function detectCardLayout(json: JsonObject): CardLayout | undefined {
  const hasInterfaces = 'supportedInterfaces' in json || 'supported_interfaces' in json
  if (hasInterfaces === 'url' in json) return undefined
  return hasInterfaces ? '1.0' : '0.3'
}

function reportInterfaceLosses(json: JsonObject, layout: CardLayout, reportLoss: LossReporter): void {
  const { interfaces } = readCard(json).card
  const declaredInterfaces = readArray(json.supportedInterfaces)
  for (const [index, declared] of declaredInterfaces.entries()) {
    const path = `supportedInterfaces[${index}]`
    if (layout === '0.3' && readObject(declared)?.tenant)
      reportLoss(`${path}.tenant`, 'A 0.3 interface has no tenant.', '0.3 的接口没有 tenant。')
  }
  if (layout === '0.3' && new Set(interfaces.map(({ version }) => version)).size > 1)
    reportLoss(
      'supportedInterfaces',
      'A 0.3 card has one protocol version for all interfaces.',
      '0.3 名片的所有接口共用一个协议版本。',
    )
  const legacyUrls = [json.url, ...readArray(json.additionalInterfaces).map((entry) => readObject(entry)?.url)]
  for (const [index, legacyUrl] of legacyUrls.entries()) {
    if (declaredInterfaces.length === 0 || !legacyUrl || interfaces.some(({ url }) => url === legacyUrl)) continue
    const path = index === 0 ? 'url' : `additionalInterfaces[${index - 1}]`
    reportLoss(
      path,
      'It is not in supportedInterfaces, which takes precedence.',
      '它不在优先采用的 supportedInterfaces 中。',
    )
  }
}

/** Mutates `flows`. */
function removeUnsupportedFlows(flows: JsonObject, path: string, layout: CardLayout, reportLoss: LossReporter): void {
  if (layout === '1.0') {
    for (const name of OAUTH_FLOW_NAMES.filter((flowName) => flows[flowName]).slice(1)) {
      delete flows[name]
      reportLoss(
        `${path}.${name}`,
        'A 1.0 scheme has one flow. Declare this one in another scheme.',
        '1.0 的一个方案只有一种流程，请在另一个方案中声明它。',
      )
    }
    return
  }
  if (flows.deviceCode) reportLoss(`${path}.deviceCode`, '0.3 has no device code flow.', '0.3 没有设备码流程。')
  delete flows.deviceCode
  const codeFlow = readObject(flows.authorizationCode) ?? {}
  if (codeFlow.pkceRequired)
    reportLoss(`${path}.authorizationCode.pkceRequired`, '0.3 cannot require PKCE.', '0.3 无法要求 PKCE。')
  delete codeFlow.pkceRequired
}

function reportFieldLosses(json: JsonObject, layout: CardLayout, reportLoss: LossReporter): void {
  if (readArray(json.signatures).length > 0)
    reportLoss(
      'signatures',
      'A signature covers the original card only. Sign the new card.',
      '签名只对原名片有效，请为新名片重新签名。',
    )
  if (layout === '1.0' && readObject(json.capabilities)?.stateTransitionHistory)
    reportLoss('capabilities.stateTransitionHistory', '1.0 has no such capability.', '1.0 没有这项能力。')
  const hasExpectedType = {
    capabilities: isObject,
    securitySchemes: isObject,
    security: Array.isArray,
    securityRequirements: Array.isArray,
    supportedInterfaces: Array.isArray,
    additionalInterfaces: Array.isArray,
  }
  for (const [field, isValid] of Object.entries(hasExpectedType))
    if (json[field] && !isValid(json[field])) reportLoss(field, 'Its value has the wrong type.', '它的值类型不对。')
}

function convertSkill(skill: unknown, encodeCard: (json: JsonObject) => JsonObject): unknown {
  if (!isObject(skill)) return skill
  // A skill's requirements have the same two layouts as the card's.
  const { security, securityRequirements } = encodeCard({
    security: skill.security,
    securityRequirements: skill.securityRequirements,
  })
  return { ...skill, security, securityRequirements }
}

/** A card that already has `layout` is returned unchanged. Every interface of any other card is declared as `layout`. */
export function convertCard(originalJson: JsonObject, layout: CardLayout): CardConversion {
  if (detectCardLayout(originalJson) === layout) return { card: originalJson, losses: [] }
  const losses: ConversionLoss[] = []
  const reportLoss: LossReporter = (path, en, zh) => void losses.push({ path, text: { en, zh } })
  // This copies `securitySchemes`, so the edits to its flows do not change `originalJson`.
  const json = normalizeCardFieldNames(originalJson, ignoreFinding)
  reportInterfaceLosses(json, layout, reportLoss)
  reportFieldLosses(json, layout, reportLoss)
  for (const [id, scheme] of Object.entries(readObject(json.securitySchemes) ?? {})) {
    const wrappedScheme = readObject(readObject(scheme)?.oauth2SecurityScheme)
    const flows = readObject((wrappedScheme ?? readObject(scheme))?.flows)
    const path = `securitySchemes.${id}${wrappedScheme ? '.oauth2SecurityScheme' : ''}.flows`
    if (flows) removeUnsupportedFlows(flows, path, layout, reportLoss)
  }
  const encodeCard = layout === '1.0' ? encodeCurrentCard : encodeLegacyCard
  const card = encodeCard(json)
  if (Array.isArray(json.skills)) card.skills = json.skills.map((skill) => convertSkill(skill, encodeCard))
  // The encoder merges interfaces and omits tenants, which a card that already has 1.0 interfaces must keep.
  if (layout === '1.0' && readArray(json.supportedInterfaces).length > 0)
    card.supportedInterfaces = json.supportedInterfaces
  return { card, losses }
}
