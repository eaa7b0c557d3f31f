/** Words that can precede a symptom without naming an item. See ../text/phrases.ts for the notation. */
export const functionWords = `
  i, we, you, it, they, them, this, that, these, those, there, mine, others, both, all, some, any, half, each, every*
  neither, nothing, something, which, what, why, how, when*, while, after, before, since, until
  the, a, an, my, our, its, their, of, on, in, at, to, for, from, with, out, up, off, by, about, within, and, or, as, so
  then, now, today, yesterday, again, still, just, already, also, even, only, ever, always, often
  is, are, was, were, be, been, am, has, have, had, do, does, did, will, would, can, could, not, no, never, get*, got
  go, goes, gone, went, keeps?, kept, seems?, feels?, looks?, makes?, came, comes, gives?
  \\w+ly, \\w+ing, \\w+ed, very, too, quite, super, kinda, bit, little, lot, much, more, sometimes, brand, new, damn
  yo, bro, bruh, mate, omg, ngl, tbh, like, straight, hella, bloody, main, whole
  stupid, hi, hello, hey, yes, yeah, ok, well, help, please, pls, ugh, lol, think, hear, use, shuts?, turns?, cuts?
  bought, box, want, need, callers?, people, 对[方面], 孩子, 儿子, 女儿, 放[进回], wire(d|less), (detach|adjust|remov|recharge)able, motor, volume, 加热, 播放, [发传冒]出, 产生, [大小侧], 打?电话, 自动, 调节, [底侧后][面下边], [一两几][排行列圈股]
  \\d\\w*, two, three, few, several, couple, first, second, last, (minute|hour|day|week|month|time)s?, morning, night
  constant, loud, weird, strange, bad, horrible, annoying, faint, slight, big, small, tiny
  订单号?, [你您]好, 请问, 客服, 现在, [今昨前当][天晚早], 早上, 晚上, 最近, 突然, 忽然, 已经, 完全, 根本, 彻底, 直接
  居然, 竟然, 偏偏, 陆续, 集体, 好像, 感觉, 发现, 有点, 有时候?, 偶尔, 经常, 一直, 莫名其妙
  怎么, 为什么, 为啥, 确实, 明显, 严重, 特别, 非常, 里面, 上面, 下面, 外面, 中间, 部分, 地方, 出现, 全新, 死活, 其实
  怀疑, 实际, 刚刚, 后来, 平时, 每次, 总共, 整个, 反正, 基本, 几乎, 应该, 可能, 正常, 使用, 收到, 到手, 拿到, 打开, 开机
  拆[开封箱], 能?听[到见], 耳朵里?, 出门, 小时, 分钟, 照[样旧], 依[然旧], 仍然
  [我你它这那的了着过是就都也又还才刚在有会很太老总真全不没和把给个只些点下次天周月年一两二三几半多买用开按戴插放来去上后时得新家啊呀哎唉嗯亲]
`
