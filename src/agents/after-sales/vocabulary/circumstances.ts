// How customers describe everything except a quality fault. See ../text/phrases.ts for the notation.
import { compilePhrases } from '../text/phrases'

export const PERSON = `(i|we|he|she|someone|somebody|kids?|child|son|daughter|toddler|baby|wife|husband|partner|\\w*friend|\\w+mate|brother|sister|mum|mom|dad|nephew|niece|cleaner|movers?)`
/** What a customer does with an item in normal use. Any other verb in "I …ed it" or "my son …ed it" is taken as mishandling. */
export const NORMAL_USE = `(order|purchas|receiv|open|unbox|unpack|unwrapp|collect|pick|us|tri|test|check|(re)?charg|(un)?plugg|(re)?connect|(re|un)?pair|turn|switch|power|restart|reboot|updat|sync|clean|wip|descal|(re)?fill|boil|mov|adjust|press|touch|tapp|lift|plac|install|assembl|notic|lik|lov|want|need|expect|return|report|treat|handl|babi|stor|gift|start|stopp|swapp|ask|call|email|contact|film|record|resett?|fasten|toggl|(re|un)install|dimm|configur|inspect|examin|compar|enabl|disabl|own|enjoy|push|clos|pour|dock|replugg|wiggl|typ|need|lower|rais)ed`
const ITEM = `(it|them|one|the|my|a|his|her)`

export const customerDamagePattern = compilePhrases(`
  # Impact and force
  dropp(ed|ing) ${ITEM}(?! (connection|signal|call|bluetooth)), (i|we|was|were|got|been|being) dropped
  (after|since|from) (a|the|that) (\\w+ )?(drop|fall|spill|accident)
  (fall|fell|fallen|slipped|rolled|tumbled) (down |right )?(off|from|out of) ((the|my|a) )?(desk|table|shelf|counter|bed*|hand*|pocket|bag|nightstand|balcony|bike)
  (slid|slipped|tumbled|flew|bounced) (off|from|out of) (the|my|a) (?!ears?|base|charg|dock|case)\\w+, dragg(ed|ing) (it|them|the|my)
  took a (tumble|fall|dive|swim)
  (fell|fallen|landed|(is|was) fall) (on|onto|into|in|down|over), (i|we) (drop|spill|break) (it|them), knock(ed|ing)
  (sat|sitting|stepp*|stood|trod|ran|drove|run|rolled) (on|over)(?! (the|my|a) (train|bus|sofa|couch|desk|lowest|battery|treadmill|shelf)), crushed, squashed, threw, thrown, yanked
  ${PERSON} (\\w+ly |just |have |has |had |kind of |may have |might have )?(broke|broken|cracked|snapped|smashed|bent|scratched|damaged|ruined|fried|melted|dented|chipped|pulled|ripped|tore|kicked|stepped|forced|twisted|cut)
  ^(cracked|smashed|snapped|scratched|bent|broke|dented|chipped|shattered) (it|them|(the|my) (?!first|second|third|next|same|day|moment)\\w+), falling (off|from) (my|a) (bike|scooter|ladder|horse)
  (bang|bump|smack|slamm?|whack|bash|smash|punch)(ed|ing)(?! (noise|sound)), hit (it|them|the \\w+) (on|against|with)
  tripp(ed|ing) (over|on), (to|on|onto|hit) the (floor|ground|concrete|pavement|tiles|road), down the stairs, accident*
  by mistake, my (own )?fault, (dog|cat|puppy|kitten|rabbit|pet)(?! is (fine|ok)), chew*
  (?!${NORMAL_USE})\\w+ed (over|into|onto|against) (the|a|my|it|them), (lake|river|pond|swimming pool|hot tub|bathtub)
  lost (my )?grip, butterfingers, oops, clumsy
  摔, 砸, 踩, 磕, 撞, 碾, 跌落, 掉[进到入在], 没[拿抓放]稳, 踢, 熊孩子, 掉了?(地|水|马桶|厕所|楼|汤|河|泳池), 从…[掉滚]
  (碰|打|推|扫|带)[倒翻掉], 不小心, 不慎, 失手, 手滑, 人为, 怪我, 我的错
  (弄|搞|泡|洗|烤|晒|冻|碰|压|坐|咬|扯|拽|掰|拧|玩|撬|挤|夹|刮|划|捏|拉|烫)(坏|断|裂|碎|扁|弯|花|破|掉), 被(?!子)…[压坐咬扯拽掰弄扔啃]
  一屁股, (?<!天)猫, 狗
  ${PERSON} (just |have |has |had )?(?!${NORMAL_USE})\\w+ed (it|them|one), (i|we) over\\w+ed
  (it|they|one) (fell|got (hit|caught|pulled|bent|trapped))(?! (apart|off|silent|dead)), too (hard|far|much force)
  (toddler|kids?|child|baby|son|daughter|nephew|niece) (put|got(?! \\w+ (for|as))|took|had|played|was playing|stuck|used (it|them) (as|to)|swung|bit|grabbed|pushed|hit)
  被(我|他|她|孩|小|儿|女|老|娃|车|门|人), (孩子|娃|儿子|女儿|宝宝|小孩)(拿|玩|给(?!我?[买送挑选])|把|弄), [到在]地[上板]
  (用力|使劲)(过猛|太大|[一掰拉扯拽]), 扔
  [锤捶]了?, 一[拳脚巴], [敲拍]了一
  # Loss
  (?<!(has|it|they) )(lost|misplaced) (it$|them$|(one|an?|the|my) ((left|right) )?(one$|(ear ?)?buds?|earphones?|(charging )?case))
  (弄|搞)丢, 丢了一[只个], (耳机|充电[仓盒])(丢|不见|找不到)了
  # Liquids
  laundry(?! room), (left|forgot) (it|them|one) in (my|the|a) (\\w+ )?(pocket|jeans|trousers|pants), 忘在…(口袋|兜)
  spill*, spilt, (got|get|gotten|getting) ((it|them) )?(\\w+ )?(wet|soaked|drenched), (water|liquid) damage
  soak(ed|ing)(?! (my|the) (\\w+ )?(counter*|worktop|table|desk|floor)), submerg*, dunk*, immers*, washed, rins(ed|ing)
  (through|in|into) the (wash*|dryer|laundry|dishwasher|toilet|sink|bath*|pool|sea|ocean|rain|shower|sauna), swim*, swam
  surfing(?! the), snorkel*, kayak*, down the (toilet|drain|sink), 冲浪, 漂流, 温泉, 桑拿
  shower(ed|ing), diving, (poured|splashed|tipped) … (on|over|into|onto)
  (coffee|tea|juice|soda|coke|beer|wine|milk|water) (got |went )(in|into|on|all over)
  进了?点?水, 泡[了水过在], 浸[水泡], 淋[了雨湿], (?<!往外|会)洒, 泼, 溅, 弄湿, [进扔丢放]洗衣机, 洗[了过], 水[洗冲], 冲洗, 游泳
  洗澡, 潜水, (咖啡|可乐|奶茶|饮料|汤)…(倒|进|灌)
  rain(ed|storm)?, downpour, took a (dip|bath)
  (in|into) (my|his|her|the|a|some) (\\w+ of )?(soup|coffee|tea|juice|drink|beer|glass of|mud|snow|sand), 淋, 雨[里中水]
  酒精, 汗水?泡
  # Modification and misuse
  (with|using) (a|an|some) (pin|needle|knife|toothpick|hammer|wire|pliers|glue|alcohol|bleach|solvent), pok(ed|ing)
  (super ?)?glued, (third party|cheap|knock ?off) (charger|adapter|power)
  不配套, 非原装, 杂牌, 用(针|刀|牙签|钳子|胶水|钢丝球), 捅
  (took|taken|taking) … apart, (opened|opening) (it|them) up, disassembl*, dismantl*, pr(ied|ying), unscrewed, solder*
  modd(ed|ing), rewir(ed|ing), jailbr*, rooted, flashed (a|custom|the|third)
  tried to (fix|repair|open|mod), screwdriver, wrong (voltage|charger|adapter), \\d+ ?v(olts?)?, power surge, lightning
  boiled (it )?dry, (without|no) (any )?water in, (on|ran) empty, on with(out| no) water, (on|boiled|boiling) with nothing in
  (left|put|leaving) … (on|in|near|by) (the|a|my) (hot |gas )?(stove|hob|radiator|oven|microwave|sun|car|heater)
  (boil|heat|cook|mak|mad)* (milk|soup|noodles|eggs) in
  拆(?![封箱包]|开?(包装|快递|就|一看|发现))[开了过机解], 自己…[拆改修焊], 改装, 刷机, 撬, 干烧, 空烧, 忘了?[加放]水
  [插接用]错, 暴晒, [炉灶火]…上烧, 煮了?(牛奶|面|粥|火锅)
`)

/** The item works. */
export const noFaultPattern = compilePhrases(`
  (works?|working|sounds?|runs?|is|are|seems?|looks?) (just |all |absolutely |perfectly |totally |really )?(fine|great|well|perfect*|ok|okay|good|normal*|flawless*|excellent)
  nothing … (wrong|matter), no (\\w+ )?(faults?|problems?|issues?|defects?|complaints?), all good
  (love|loving|happy with|pleased with) (it|them|the|my|these|this)
  (?<!有)没有?(啥|什么|任何)?(质量)?(问题|毛病), 正常(?![用使]), [很挺都蛮]好, 好用, 好好的, 是好的, 不错, 很棒, 满意, 完好
`)

/** The customer is satisfied. This outweighs a sentence that only has the form of a fault. */
export const praisePattern = compilePhrases(`
  nicely, beautifully, perfectly, brilliant*, amazing*, fantastic, awesome, superb, lovely, impress(ed|ive), delighted, chuffed, recommend*
  (five|5) stars?, 10/10, (great|good|best|excellent|perfect) \\w+, say thank*, works a treat, like a (charm|dream), spot on, handy, clever, which i (like|love)
  好评, 五星, 点赞, 推荐, 真香, 给力, 绝了, 太[棒好爽], 很(方便|舒服|稳|安静|值), 很(顺手|快|亮|准|耐用|结实), 挺(贴心|炫|方便|舒服|稳|准|快|亮|耐用|灵敏|结实), 爱了, 回购, 很喜欢
`)

/** A whole clause that says that the item as a whole works. Unlike "the right one works", it retracts an earlier fault. */
export const retractionPattern = compilePhrases(`
  ^(actually |no |oh |sorry )?(it|they|mine|everything|all|these) (actually |all )?(is|are|works?)( working)? (actually |just |perfectly |totally )?(fine|ok|okay|good|perfect*)( actually| really)?$
  ^(actually |no )?(it is|they are) not (actually |really )?(broken|faulty)$, (just )?(kidding|joking), i lied
  ^mine (does|do|has|have|is|are) not$
  ^(其实|我的|我这个)(它|都|是|倒是?)?(没坏|没有?问题|好的|好好的|正常|没事), ^一切正常$, 开玩笑, 骗你的
`)

/** The customer gives up the request, but does not say that the fault is gone. */
const cancellationPhrases = `
  never ?mind, (?<!not )close (this|my|the) ?(ticket|case|request)?$
  not (bother|worry about it)$, live with, nvm, forget (it|about|that|i), withdraw*
  cancel (my|the|this|that) (complaint|request|claim|exchange|return|ticket|case)
  no (need|longer need) (to|for|an?|the|help), not (need|want) (an|the|to) (exchange|replace*)
  (i will|decided to|going to) (just )?keep
  (?<![打计就])算了, 不用了, 不[换退修]了, 不用[换退管处], 不需要了, 不麻烦了, 撤[销回], 取消(申请|售后|换货|投诉)
  凑合用, 留着用
`

/** The fault is gone, or there was none. */
const resolutionPhrases = `
  disappeared(?= after|$)
  (was|is) (just |only |coming )?(from )?my (phone|laptop|pc|socket|outlet|charger|settings?)$
  ignore (me|that|my), disregard (that|my|this), scratch that, false alarm, my (mistake|bad), user error
  (fixed|sorted|solved|resolved)(?! (nothing|by you))( it| itself| now|$)
  stopped (when|once|after) i (mov|chang|swapp|switch)ed, so all (ok|good|fine)
  stopped (once|after) i (tighten|reset|restart|updat|clean)ed, figured it out, (is|are|has|have) (gone|cleared up)$, went away, (that|which) (has )?stopped$, not any ?more$
  (?<!to )(works?|working|fine|ok|okay|good|charging|charges|normal) (\\w+ )?(now|again)
  now (it|they|everything|both) (is |are )?(works?|working|fine|ok|charges?|good)
  (started|back to) (working|normal), came back (on|to life), did the trick, turn(s|ed) out (i|it was|the|my)
  i (just )?(forgot|had not) (to )?(plug|charg|turn|switch|remov)*
  (sorted|cured|fixed|solved|cleared) (it|that|this|the (problem|issue)), silly me, ^(now )?(it|they) (charges?|works?|pairs?|connects?)$
  (plug|switch|socket) was (just )?(out|off), was (just )?(unplugged|muted|on mute|not plugged in)
  (?<![不没])(有声音?|连上|充上电?|充进去|能充电?|能开机)了$, 发现是…(没|忘), 没插[好紧电]
  没事了, 当我没说, 虚惊, 误会, [搞弄看]错了
  (就|又|已经|现在|今天|自己|修|弄|后)(好|正常|可以|能用|没问题|没事)了, ^好了$, 恢复(正常|了), 解决了, 已解决
  现在(没有|不会|不[闪响断漏])了, 原来是, 是(插座|插排|手机|电脑|网络|设置)的?(问题|原因|事), 停电了, 是我(没|忘), 现在…(正常|好好的|没问题)
`

export const resolutionPattern = compilePhrases(resolutionPhrases)
export const withdrawalPattern = compilePhrases(cancellationPhrases, resolutionPhrases)

/** The customer asks for the exchange, which renews a request that was canceled. */
export const renewalPattern = compilePhrases(`
  (want|like|need|take|do|go ahead with|let'?s) (to |an? |the )?(exchange|replace*|swap), (exchange|replace|swap) … after all
  还是…换, [想要]换, 换吧
`)

export const preferencePattern = compilePhrases(`
  changed? my mind, not work for \\w+ing
  (not|no longer) (really )?(like|want|need|suit|fit|match)(?! (a |an |to |the |my )?(refund|money|repair|exchange))
  hate (it|them|the (sound|look|colou?r|design|feel)), too much (bass|treble)
  not … as \\w+ as, not (\\w+ )?\\w+ enough, meh, underwhelm*, not (a fan|keen|what i (expected|wanted|had)), wish (it|they|i)
  太[高矮硬厚宽长短]了, [大小]了?[一半]码, not reach, 不是我想要, 不太?(喜欢|习惯|适合), 不是我喜欢, 一般般, 不如, 不值, 不够[一-龥]
  prefer*, would rather(?! (an?|the) (refund|exchange|replacement)), regret*, cheaper, price dropp*
  too (big|small|large|heavy|bulky|loud|tight|bright|tall|short|expensive), uncomfortable, ugly
  not (for me|my (style|thing|taste)), (different|another) (colou?r|size|model)
  (ordered|bought|picked|chose) (the wrong|two|twice|it twice|by mistake), unwanted, duplicate, already have
  (fall|falls|falling|slip*|pop*) out (of my ears?|when|while), keeps? (fall|slipp)ing out, not stay in(?! (position|place)), not go with, hurts? my, too (clicky|noisy|stiff|warm|cold|harsh|dim)(?= for)
  不喜欢, 不想要(?![退换修]), 不需要(?![退换修]), 用不[上着惯], 不习惯, 不合适, 不舒服, [耳朵手腕眼睛]{2}疼
  戴不[惯住了], 不好看, 不够用, 不搭, [买拍选][错重多大小], 后悔, 嫌, 太(大|小|重|丑|贵|吵), 降价, 更便宜
  换个?(颜色|款式|型号), 无理由
`)

/** The parcel is late or lost, or its contents differ from the order. */
export const deliveryPattern = compilePhrases(`
  where is (it|my|the (parcel|package|order)), order (\\w+ )?(is|has been|seems|got) stuck, been stuck (at|in)(?! \\d| an? ), (货|订单)…卡[在住]
  (not|never) (\\w+ )?(arrive*|received?|delivered|shipped|dispatched|came(?! (back|on))|turned up|show(ed|n) up)
  (says|marked|shows) (as )?delivered
  courier, (delivery|the) (driver|guy|man), postman, (?<!(step|sleep|gps|rate) )tracking, parcel, package, in transit
  customs, address, when … (arrive|ship|come|delivered|get here), still waiting, (late|delayed|lost) (delivery|in)
  (?<!(shows?|showing|glows?|lights up) (in )?the )wrong (colou?r|item|size|model|product|one), (sent|got|received) … (wrong|different), missing from
  (box|packaging|parcel|package) … (empty|damaged|crushed|torn|dented)
  [没未]有?(收到|到货|发货|送到|送来), 还没到, 快递, 物流, 包裹, 派[送件], 配送, 驿站, 地址
  (什么时候|啥时候|几天|多久)能?(到|发|送), 到哪, 催, 发[没不]发, 发了[吗没], (?<!订)单号, 快件, 揽收, 待发货, [发寄送]错, [少漏]发, (颜色|型号|尺寸)(不对|错)
`)

/** The carrier or the packaging, whose damage is not the customer's doing. */
export const carrierPattern = compilePhrases(`
  courier, delivery \\w+, postman, tracking, in transit, shipping, (?<!(of|from|opened) the |fuse |charging )(box|packag(e|ing)|parcel)
  快递, 物流, 运输, 包装, [外纸]箱
`)
