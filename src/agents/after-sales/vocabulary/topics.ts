// What a customer can ask about, apart from reporting a fault. See ../text/phrases.ts for the notation.
import { compilePhrases } from '../text/phrases'

export const topicPatterns = {
  refund: compilePhrases(`
    (a|for|about|full|partial) refund, ^refund, refunds, refund (instead|me|it|them|please|order|policy)
    (want|get|like|need|have|give me) (my )?refund*, be refunded
    money back, reimburs*, store credit, return (it|them|this|an? \\w+|something), 退[款钱货], [能以想要]退(?!换), 退掉, 退了
  `),
  warranty: compilePhrases(`warr[ae]nt*, guarantee, 保修, 质保, 在保, 过保, 三包`),
  repair: compilePhrases(`repair*, (get|have) (it|them) fixed, (you|staff) fix, 维修, 修理, 返修, [能以]修, 修一?下`),
  deadline: compilePhrases(`
    how (long|many days|much time) … (have|left|got), deadline, (days|time) left, (by|until) when, too late
    still in time, exchange (period|window)
    还[有剩](几天|多久|多少天|多长时间), 期限, 截止, 来得及, 最晚, (几天|多久|多少天)之?内
  `),
  logistics: compilePhrases(`
    who pays, postage, (shipping|return) (cost|fee|label|address)s?, (have|need) to pay, cost me, (is|for) (it )?free
    how (long|soon) … take, where … (send|ship|post)
    when … (replacement|new (one|pair)), 运费, 邮费, 收费, 免费, 寄到?哪, 要(多久|几天), 多久能(换|处理|收到新)
    (send|ship|post|mail) … back, i will (send|ship|post|mail) (it|them), 寄[回过出], [我天就去]寄
  `),
  procedure: compilePhrases(`
    how (do|can|should|would) i (apply|exchange|start|proceed|do that|claim), how to (apply|exchange), next steps?
    what (next|now), what … i (do|need|send|provide|prepare)
    need (a|the|to send) … (photo|video|receipt|box), 怎么(申请|换|操作|弄), 如何(申请|换), 下一步, 接下来, 流程, 步骤
    (准备|提供|需要)…(什么|哪些|照片|视频)
  `),
  delivery: compilePhrases(`
    where is (it|my|the) ?(parcel|package|order|delivery)?$, when … (arrive|ship|deliver*)
    (been|it) (delivered|shipped)$, (order|delivery) status, track (it|my)
    到哪, 发货了?[吗没], (什么时候|啥时候|哪天)能?(到|发货|送|签收), 签收了[吗没], 查…(物流|快递)
    not (yet )?(arrived|been (delivered|shipped)), 还[没不](到(?![\\d一二两三半])|发货|收到|送到)
  `),
  contents: compilePhrases(`
    what (did|have) i (order|buy|bought)*, what is in, order details, (买|订|拍)[的了]是?(什么|啥), 订单(详情|信息|内容)
  `),
  amendment: compilePhrases(`
    cancel (it|(my|the|this|that) order|order), change (my|the) (\\w+ )?(address|order), 取消…订单, 订单…取消, 改…地址
  `),
  staff: compilePhrases(`
    (a|real) (human|person), manager, (talk|speak) (to|with), contact (staff|you|them|someone), phone number, 人工, 真人
    联系(方式|谁|工作人员), 客服电话, 投诉
  `),
  policy: compilePhrases(
    `what … policy, (your|exchange|return) policy, what … cover(ed)?, counts? as, 政策, 规定, 什么情况…换, 算…质量问题`,
  ),
  eligibility: compilePhrases(
    `exchang*, replace*, swap*, eligible, qualify, why( not)?$, are you sure, 换, 为什么$, 为啥$`,
  ),
}

/** Each of these patterns matches a whole message with its punctuation removed. */
export const courtesyPatterns = {
  thanks: compilePhrases(`
    ^((ok(ay)?|great|good|perfect|cool|alright|got it|i see|understood|will do|(many )?thanks?( you)?|thx|ty|cheers|(good)?bye|(so|very) much|a lot|for (your|the|that)( help)?|that (is all|helps)) ?)+$
    ^(好的?|好吧|行|嗯|哦|收到|明白了?|知道了|了解|非常|太|谢谢[你您啦了]?|多谢|感谢[你您了]?|谢了|辛苦了|再见|拜拜|ok| )+$
  `),
  greeting: compilePhrases(
    `^(hi|hello|hey|good (morning|afternoon|evening))( there| again)?$, ^(can|could) you help( me)?$, ^([你您]好|早上好|下午好|晚上好|在吗| )+$`,
  ),
}

export const afterSalesKeywordPattern = compilePhrases(`
  order*, exchang*, refund*, return*, replac*, warrant*, repair*, after sales, deliver*, parcel, bought, purchas*, 订单
  售后, [退换修], 质量, 签收, 收到, 快递, 买
`)
