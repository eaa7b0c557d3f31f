// What a visitor can ask that is about no order. See ../text/phrases.ts for the notation.
import { compilePhrases } from '../text/phrases'

export const shopQuestionPatterns = {
  catalog: compilePhrases(`
    (do|does) (you|the (shop|store)) (\\w+ )?(sell|stock|carry), you (have|got) … (any|in), (in|out of) stock, for sale, on sale
    how much (is|are|does|do|for), prices?, discounts?, coupons?, promo*, recommend, (want|like|looking) to (buy|order), looking for
    (can|do) i (buy|order), (which|what) … (best|sell)
    卖, 有货, 现货, 库存, 多少钱, 价格, 优惠, 折扣, 打折, 推荐, [想要]买, 怎么(买|下单), 哪[款个]好
  `),
  shop: compilePhrases(`
    (opening|business|your) hours, (are|do) you (open|close), (time|when) … (open|close), where (are you|is (your|the) (shop|store))
    you (ship|deliver) (to|abroad|inter*), free (shipping|delivery), pay (by|with|in), payment, you (accept|take) … (cards?|cash|paypal)
    gift cards?, invoice, my (account|password)
    营业, 几点…(开门|关门|上班|下班), 门店, 实体店, 店在哪, 包邮, 支付, 付款, 分期, 发票, 会员, 账号, 密码
  `),
  identity: compilePhrases(`
    (who|what) are you, are you (an? )?(real|human|person|ro?bot|bot|ai), what (can|do) you (do|help), your name
    你是(谁|什么|真人|机器人|ai), 你[能会](做|干|帮)…(什么|啥), 你叫什么
  `),
}

export const possessivePattern = compilePhrases(`my(?! money), mine, our, 我的`)

/** In an after-sales question, these refer to something that the customer has. In another, it may be on sale. */
export const referencePattern = compilePhrases(
  `it(?! possible), them, they, this, these, instead, still, 这, 那, 它, 还`,
)

/** A Chinese question can have its interrogative anywhere, and no question mark. */
export const interrogativePattern = /\?$|什么|怎么样|哪[些种]|几种/

export const purchasePattern = compilePhrases(`
  bought, ordered, purchased, received, paid, my (order|parcel|package), price (has )?(dropp*|went|fell), 买[的了完], 收到, 订单, 降价
`)
