// Words that cannot name a cause of damage. See ../text/phrases.ts for the notation.
// A word that is missing here costs the customer one question, and never gives a wrong verdict.
import { NORMAL_USE, PERSON } from './circumstances'

const grammar = `
  i, me, we, us, you, your, it, its, they, them, their, this, that, these, those, there, here, mine, my, our, myself
  the, a, an, of, on, in, into, at, to, for, from, with, out, up, off, by, about, within, and, or, as, so, than, if, per
  is, are, was, were, be, been, being, am, has, have, having, had, do, does, did, will, would, can, could, should, not, no
  never, get*, got, both, all, some, any*, each, every*, other*, same, another, different, either, neither, nothing
  when*, while, after, before, since, until, once, twice, during, following, then, now, again, still, just, already, also
  even, only, ever, always, yet, very, too, really, quite, pretty, actually, honestly, literally, basically, simply
  completely, totally, absolutely, perfectly, fully, properly, exactly, barely, hardly, suddenly, definitely, much, more
  less, most, half, little, bit, lot, way, well, like, what, which, why, how, where, itself, own, thing*, straight, away, back
  [我你您它这那的地得了着过是就都也又还才刚在有会很太挺蛮老总真全不没无未和跟与把给个只副台款些点下次遍回再先好多少几半每各同另别其样种么吗呢吧啊呀哎唉嗯哦亲来去到上后前时完起而且可但却本已根直接该要想能]
`

const time = `
  \\d\\w*, one, two, three, four, five, six, seven, ten, twenty, few, several, couple, first, second, third, last, next, ago
  (sec|second|min|minute|hour|day|week|weekend|month|year|time|night|morning|evening|afternoon)s?, today, yesterday
  (mon|tues|wednes|thurs|fri|satur|sun)day, overnight, recently, lately, later, soon, daily, start*, beginning, long, fortnight, over (a|an|\\d+)
  第, [一两二三四五六七八九十百天周月年日号今昨早晚午久], 礼拜, 星期, 小时, 分钟, 现在, 最近, 之[前后], 以[前后], 时候, 开始, 突然, 已经, 经常, 平时
`

const purchase = `
  buy*, bought, paid, pay*, order*, arriv*, came, deliver*, shipping, box*, packag*, new, brand, gift, present, birthday, christmas
  product, item, unit, pair, model, price, money, quality, listing, advertised, manual, instructions, receipt, photo*, video*
  shop, store, support, (customer )?service, staff, problem*, issue*, fault*, damage, wrong, colou?r, design, fit, size
  [买购订单货价钱新], 收到, 到手, 拿到, 拆开?, 开箱, 包装, 盒子?, 质量, 问题, 毛病, 东西, 产品, 商品, 客服, 态度, 服务
  说明书, 宣传, 颜色, 外观, 做工, 签收, 礼物, 生日, 视频, 照片, 商家, 售后
`

/** Who uses the item, and where it is normally used. */
const people = `
  ${PERSON} ${NORMAL_USE}, for (my|our) \\w+, need (it|them) for \\w+, (at|for|to) (home|work|school), commut*, office, meetings?, study*, homework, bedroom
  儿子, 女儿, 放进, 给…买, 上[下]?[班课学], 通勤, 路上, 开会, 办公室?, 家里?, 宿舍, 写?作业, 学习, 看书, 书桌, 睡(觉|一觉|醒), 起[床来], 朋友, 同事
`

/** Operating the item, and the usual steps to find a fault. */
const operation = `
  left (it|them) (on$|charging|plugged), left, right, side, hold, instructed, promised, described, contacts, let go, sitting, sound(s|ed)?, looked, seemed, lasted, timer, set
  ${NORMAL_USE}, (us|charg|plug|connect|pair|switch|turn|restart|reset|reboot|updat|listen|typ|read|press|tap|touch|boil|work|open|check|test|clos|play|watch|call|sync|fill|chang|follow|happen|notic)(e|s|es|ed|ing|ging|ping|ting)?
  try, tries, trying, took (it|them) out, put (it|them) (in|on)$, set up, woke up, wear*, comes?, goes, go, stays?, shows?, seems?, looks?, hear*, see
  factory, firmware, settings?, bluetooth, devices?, appliances?, usb, cables?, chargers?, ports?, power, lights?, indicator, songs?, normal*, use, full, room
  [用使试换开关按插拔充连听看戴调查测亮电线键满], 重[启置新], 恢复, 出厂, 设置, 升级, 更新, 固件, 配对, 连接, 蓝牙, 设备, 电器, 接口, 充电[器头], 数据线
  指示灯, 显示, 正常, 打[开字], 打?电话, 烧水, 音乐, [听首]歌, 系统, 模式, 功能, 按钮
`

const remarks = `
  hi, hello, hey, dear, thanks?, please, pls, sorry, yes, yeah, ok, okay, help*, ugh, lol, wow, sadly, unfortunately, regards
  th(ink|ought), know, knew, said, says?, tell, told, found, want*, need*, expect*, lov(e|es), hate, sure, idea, luck, avail, difference
  amazing, perfect, excellent, good, great, nice, fine, lovely, brilliant, quick*, fast, happy, bad, awful, terrible, useless, careful*, care, gently
  (disappoint|annoy|frustrat|surpris|impress|pleas|excit|scar)(ed|ing), unacceptable, ridiculous
  请问?, 麻烦, 谢谢, 帮忙?, 处理, 解决, 知道, 发现, 感觉, 觉得, 怀疑, 喜欢, 满意, 失望, 无语, 郁闷, 可惜, 差劲?, 垃圾, 离谱, [吓气烦]死人?
  不错, 还行, 不行, 爱惜, 小心, 怎么, 什么, 自己, 实际, 确实, 说, 快, 玩意
`

/** Each list is matched separately, so that a short word of one does not hide a longer phrase of another. */
export const ordinaryWordLists = [grammar, time, purchase, people, operation, remarks]

/** The lists that name nothing that can have a fault of its own. */
export const neutralWordLists = [grammar, time, operation, remarks]
