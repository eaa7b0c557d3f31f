// The verdict on an order. Code derives it from the order, the policy and the class of the complaint.
import type { LocalizedText } from '../../core/common/localized-text'
import type { Complaint } from './complaint/complaint'
import type { ExchangePolicy, OrderLookup } from './data/tool-schemas'

export const verdictMessages = {
  'may-apply': {
    advice: {
      en: 'You can apply for an exchange: the fault was reported within the period. This assumes that the item was not dropped, wet or otherwise damaged after delivery. Next, send staff the order number and your description of the fault, and they will verify it and decide.',
      zh: '仍在换货期限内，您可以申请换货，前提是商品签收后没有摔落、进水等人为损坏。下一步：把订单号和故障描述提交给工作人员，由他们核实后决定。',
    },
    missing: {
      en: 'Staff have yet to verify the fault. A photo or a short video of it would help.',
      zh: '故障尚待工作人员核实。如有故障的照片或视频，建议一并提供。',
    },
  },
  'too-late': {
    advice: {
      en: 'The exchange period has passed, so this policy does not cover it. Next, ask staff whether a repair is possible.',
      zh: '已超过换货期限，不适用这条换货政策。下一步：向工作人员咨询能否维修。',
    },
    missing: {
      en: 'The terms for repairs, which this policy does not give.',
      zh: '维修的具体条款，这条政策没有说明。',
    },
  },
  'not-delivered': {
    advice: {
      en: 'The record shows no delivery, so the exchange period has not begun. If you have the item, ask staff to correct the record.',
      zh: '记录显示尚未签收，换货期限还没有开始。如果您已经收到商品，请联系工作人员更正记录。',
    },
    missing: { en: 'The date of delivery.', zh: '签收日期。' },
  },
  'no-fault': {
    advice: {
      en: 'This policy covers only suspected quality faults, so it does not apply. Next, ask staff about other options.',
      zh: '这条政策只适用于疑似质量问题，因此不适用。下一步：向工作人员咨询其他办法。',
    },
    missing: {
      en: 'The terms for items with no fault, which this policy does not give.',
      zh: '无质量问题时的退换条款，这条政策没有说明。',
    },
  },
  'customer-damage': {
    advice: {
      en: 'You describe a loss, or damage from an accident or from handling. This policy covers only suspected quality faults, so it does not apply. Next, ask staff whether a repair is possible.',
      zh: '您描述的是丢失，或是意外或使用不当造成的损坏。这条政策只适用于疑似质量问题，因此不适用。下一步：向工作人员咨询能否维修。',
    },
    missing: {
      en: 'The terms for accidental damage, which this policy does not give.',
      zh: '意外损坏的处理条款，这条政策没有说明。',
    },
  },
  'other-item': {
    advice: {
      en: 'The problem that you describe seems to be with another item, so this order gives no ground for an exchange. Next, give me that item’s order number, or tell me what is wrong with the item in this order.',
      zh: '您描述的问题似乎出在另一件商品上，不能作为这个订单的换货依据。下一步：请提供那件商品的订单号，或说明本订单商品的故障。',
    },
    missing: { en: 'The order number of the item that has the problem.', zh: '出现问题的商品的订单号。' },
  },
  'delivery-problem': {
    advice: {
      en: 'The record shows this order as delivered. This policy covers only suspected quality faults, so I cannot decide a problem with a parcel or with what was sent. Next, ask staff to check the delivery.',
      zh: '记录显示该订单已签收。这条政策只适用于疑似质量问题，配送或错发方面的问题我无法判断。下一步：请工作人员核查配送情况。',
    },
    missing: {
      en: 'The details of the shipment, which I cannot read.',
      zh: '发货和物流的详细信息，我无法查询。',
    },
  },
  withdrawn: {
    advice: {
      en: 'You no longer report a problem, so there is nothing to apply for. If a fault appears, describe it to me.',
      zh: '您已不再反馈问题，因此无需申请。如果之后出现故障，请再告诉我。',
    },
    missing: { en: 'Nothing.', zh: '无。' },
  },
  undetermined: {
    advice: {
      en: 'The order is within the exchange period, but the policy covers only suspected quality faults, and I have not identified one in your messages. I cannot decide whether it applies. Next, tell me or staff what the item does wrong.',
      zh: '订单仍在换货期限内，但政策只适用于疑似质量问题，而我未能从您的描述中确认这类问题，因此无法判断是否适用。下一步：向我或工作人员说明商品的具体故障。',
    },
    missing: { en: 'A description of a fault in this item.', zh: '这件商品的故障描述。' },
  },
  'cause-undetermined': {
    advice: {
      en: 'The order is within the exchange period, but I cannot tell whether this is a quality fault or the result of something that happened to the item. The policy covers only the first. Next, tell staff what happened, and they will decide.',
      zh: '订单仍在换货期限内，但我无法判断这是质量问题，还是外部原因造成的损坏，而政策只适用于前者。下一步：向工作人员说明经过，由他们判断。',
    },
    missing: { en: 'The cause of the fault.', zh: '故障的原因。' },
  },
  'not-found': {
    advice: {
      en: 'I cannot say whether the policy applies to an order that I cannot find. Please check the number and ask again.',
      zh: '查不到订单，就无法判断是否适用该政策。请核对订单号后再咨询。',
    },
    missing: { en: 'A valid order number.', zh: '正确的订单号。' },
  },
} satisfies Record<string, { advice: LocalizedText; missing: LocalizedText }>

export type Verdict = keyof typeof verdictMessages

/** An order lookup, with what the customer says about the order and the resulting verdict. */
export interface Assessment extends OrderLookup {
  complaint: Complaint
  verdict: Verdict
}

export function getVerdict({ order }: OrderLookup, policy: ExchangePolicy, complaint: Complaint): Verdict {
  if (!order) return 'not-found'
  if (complaint === 'withdrawn' || complaint === 'other-item') return complaint
  if (order.deliveredDaysAgo === null) return 'not-delivered'
  if (complaint === 'no-fault' || complaint === 'preference') return 'no-fault'
  if (complaint === 'customer-damage') return complaint
  if (complaint === 'delivery') return 'delivery-problem'
  if (order.deliveredDaysAgo > policy.exchangeDays) return 'too-late'
  if (complaint === 'unexplained-fault') return 'cause-undetermined'
  return complaint === 'quality-fault' ? 'may-apply' : 'undetermined'
}
