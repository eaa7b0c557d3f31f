// Evidence that conflicts with a symptom, so that the agent has to ask. See ../text/phrases.ts for the notation.
import { compilePhrases } from '../text/phrases'
import { NORMAL_USE, PERSON } from './circumstances'

const IRREGULAR_PAST_VERBS = `came off|fell|hit|caught|wore|went(?! to (bed|sleep|work|use|make|turn|switch|charge|put))|left|threw|slept|rode|ran|swung|shut|lent|dug|flew`
const PAST_ACTION = `(?!${NORMAL_USE})(\\w\\w+[^e ]ed|${IRREGULAR_PAST_VERBS})`

/** An event outside normal use, which may have caused the symptom. */
export const possibleCausePattern = compilePhrases(`
  # Something that a person did
  (when|after|since|while|until) (my |our |the )?${PERSON} ${PAST_ACTION}
  ${PERSON} ${PAST_ACTION} (on|against|over|into), (i|we) (caught|hit|shut|slept on) (it|them)
  (put|held|ran|left) (?!an? )… (under|underwater|outside|outdoors), went for a(?! (run|walk|jog)), (lent|loaned) (it|them)
  被(?![子动告])[一-龥], 借给, [拿用]它[煮热泡垫敲当], 煮过, 倒…[上里进]了
  (forgot|forgetting) the water, (forgot|forgetting) to (?!mention|say|add|tell)\\w+, overfill*, (past|above|over) the max*, 硬[扳掰拉拽塞按], 扳, [蹭刮碰]到, 忘了(?!说)
  forc(ed|ing) (it|them|the), toppl*, tipped over, (a|the|my) fall, (wine|coffee|tea|juice|soda|beer|milk|soup) all over
  骑车, [站踩]在, 翻了, 倒了, 用水[擦洗冲]
  # Another purpose, or a modification
  us(e|es|ed|ing) (it|them|one|the \\w+) (as|to (?!(listen|call|read|type|play|watch|study|work|boil|make|track|be)\\b)\\w+)(?! (usual|normal|instructed|directed|intended|described))
  (replac|chang|swapp)(ed|ing) (the|its|their) (battery|batteries|switch|switches|element|screen|wiring)
  (unofficial|custom|third party|modified) (firmware|rom), 自己…换…(电池|开关|屏|轴|灯珠), (第三方|非官方)的?(固件|系统), [当做]成?(玩具|锤子|球)
  remov(ed|ing) (all )?the (?!(protective|film|sticker|pairing|device|app|packag*|plastic|wrap*))\\w+, open(ed|ing) the \\w+ up
  drown*, solvents?, (楼上|屋顶|天花板)漏水
  # Careless use, a load, or the wrong supply
  not (being |very )?careful, careless*, by (the|its) (cord|cable|wire), on top of (it|them), (teeth|tooth|bite) marks
  (high|higher|more) (power*|voltage|watt*), (made|making|brew*) (\\w+ )?(coffee|tea) (in|with) it, (lost|losing) (a|the) (game|match)
  [坐躺]上去, 没水就, 电压, (三相|动力|工业)电, 用…水…[清擦], 太生气(?!了)
  # Breakage during an activity
  (cracked|shattered|snapped|smashed) (during|while|(when|as) (i|we) (was|were))(?! (i was )?(just )?(putting|opening|closing|adjusting|sitting|typing|pouring|using))
  # Contact with an object, a liquid or heat
  (?<!(if|when|unless) (i|you) )(hit|struck) (the|my|it|them), wet (cloth|hands?|wipe), (water|liquid|sweat) (ran|got|went|seeped) (in|inside|into)
  (in|into|under) water(?! (window|gauge|level|tank)), (in|into) a puddle, sweat(ed|ing|y)?, 出汗, 压[着到了在], 快充, (bigger|stronger|brighter|\\d+ ?w) bulb, jacuzzi, spa, bath, pool(?! of), shower, 烘干机, 洗衣机, 湿[布手巾], [水汗]…(流|渗|灌)进
  # Accidents, anger, weather and activities that can damage an item
  incident, mishap, collision, rage, tantrum, temper, in (anger|frustration), \\w*storm, flood*, blackout
  (moving|moved) house, (house|the) move, (playing|during) … (football|rugby|basketball|tennis|hockey|cricket)
  (ski|skat|climb|box|wrestl)(e?board)?ing, beach, steam room
  搬家, 打球, 打架, 吵架, 一气之下, 气得, 发脾气, 上头, 汗蒸, 海边, 打雷, 雷击, 电压不稳, 受潮
`)

/** Things and actions that can damage an item. They count only in an event that the rules cannot explain. */
export const hazardPattern = compilePhrases(`
  water*, wet, sleet, hail*, drizzl*, monsoon, steam*, clean*, spray*, wip(e|ed|ing), damp, sweat*, snow*, mud*, sand*, dust*, paint*, glue, oil, drinks?, wine, beer, soda, cola, juice, milk, soup, sauce, wash*, hose*, splash*, flood*, leak*
  fire, candles?, flames?, heat*, sun*, frost, surge, outage, power cut, fell, fall*, crash*, hit, kick*, fight*, party, festival, camping, builders?, diy, \\w*ball, toddler, kids?, baby, twins
  [擦洗喷液剂水雨雪汗泥沙油汤酒火烤晒冻掉倒压挤夹甩碰], 装修, (?<![给陪带])(孩子|娃), 停电, 雷
`)

/** The customer doubts or explains the symptom. This cancels the symptoms so far, but not those of a later clause. */
export const doubtPattern = compilePhrases(`
  # Uncertainty
  (maybe|perhaps|probably|possibly) (i|it is (just )?(me|my|normal)|that is normal|just me)
  说不[上好准清], 不确定, (可能|也许|估计|大概)是?(我|错觉|心理)
  # Denial
  ^not at all$, not (really |exactly |actually )?an? (fault|defect), i have not (heard|seen|noticed|had) (any|it|that)$
  (found|saw|heard|there (is|are|was|were)) none, not (broken|faulty) after all, (还|并|其实)没有?坏, 先问问
  不(算|是)(什么)?(故障|质量问题|毛病|坏), 没(遇到|碰到|发现|出现|感觉到)过?$, 我的…(还能用|没事)
  (it|that) was (just|only) (a|an|some|the|my), (block|cancel|drown)* out
  好着呢
  # Expected behaviour
  (?<!not( \\w+)?( \\w+)?( \\w+)?( \\w+)? )as (it should|they should|designed|intended), by design, better than (advertised|expected)
  (that|which) is (normal|expected|fair|impressive), (on camera|in videos?) only, only (on camera|in videos?)
  (?<!not( \\w+)?( \\w+)?( \\w+)? )(like|as) the (manual|instructions|listing) (says?|said), (is|exactly|just) what i (wanted|needed), (neat|nice|cool|handy|great|useful) (feature|touch)$, (?<!不)效果(真|很|超|特别)好$
  (?<!不)是?正常现象$, 设计如此, 本来就是这样, 肉眼看不
  # A matter of taste or fit
  should have (ordered|chosen|bought), (am|are) (not )?used to, for my (\\w+ )?(taste|liking|wrists?|ears?|hands?), personal (taste|preference), 个人(喜好|感觉|习惯)
`)

/** The customer expected a feature that the product does not have, so "it does not light up" was no symptom. */
export const missingFeaturePattern = compilePhrases(`
  (thought|assumed) (it|they) (had|could|came with|did$|would$|(was|were) (rgb|wireless|backlit|waterproof|adjustable|dimmable))
  (want|wanted|need|needed|prefer) (one|a model|a version) (that (does|can|has)$|with \\w+), (not|never) (realis|realiz)* (it|they|this)
  以为(是?可以|能|有|支持|带), 换[个一]…(能|带|可以)(?!用|正常)…的, 没有?这个?功能, 不支持
`)

/** Praise of something else, as in "the right one is fine", says nothing about a symptom. */
export const comparisonPattern = compilePhrases(
  'other*, another, old, left, right, rest, else, outlets?, sockets?, fuse, 换, 别的, 其[他它余], 另, [左右], 这边, 说好, 插座, 昨.还, (?<![都很])正常.',
)

/** Before or after a symptom, these place it in the past. */
export const pastPattern = compilePhrases(`
  ^(it|they|i|we) had, used to, at first, initially, originally, briefly, once$, for a (bit|while|moment|minute)
  之前, 以前, 本来, 原[来本先], 起初, [刚一]开始, 刚到的时候, 曾经?, 上次, ^过(?!会|[几一两][^次回]), ^了?一[次回]
`)

/** Unlike "died" and "cracked", these past forms do not imply a lasting state. */
export const pastSymptomPattern = compilePhrases(
  '^(crackl|flicker|buzz|humm|hiss|leak|dripp|disconnect|lagg|wobbl|rattl|squeak|stutter)ed$',
)

/** The source is not the item, the household that uses it, or a caller who hears the customer. */
export const hearsayPattern = compilePhrases(`
  (?<!(it|app|screen|display|phone|windows|i|rate|still|son|daughter|wife|husband|mum|mom|dad|he|she) )(says?|said|saying)(?! (i|my voice|they can not|\\d+))(?= \\w), (told|tells) me (?!to)\\w+
  (i|have) (read|heard|saw|seen), (report|claim|complain|mention)* that(?! my voice), according to, apparently, supposedly, reviews?, forums?
  (?<![来我再话实得虽爸妈婆公伴他她方]|儿子|女儿)说(?![话明好]|.?.?.?.?.?我), 听[人讲], 人反[映馈], 看到?(网上|有人), 评[论价]
`)

/** The customer asks for information only, so the symptom can be an example. */
export const curiosityPattern = compilePhrases(
  'just (asking|curious), out of (curiosity|interest), for (future )?reference, (先|提前|只是)(了解|咨询|打听), 随便问, 问问而已',
)

/** After a symptom, these can introduce a newer state or an explanation. */
export const updatePattern = compilePhrases(`
  now, since then, no longer, any ?more, turn(s|ed) out, actually, until, wait, then i, (?<!i )was (just|only), ^(it|that) is (the|my), i (found|forgot|had), oh, reali[sz]ed, which is
  today, 今天, 现在, 后来, 目前, 如今, 原来, 其实, 发现, 已经, 是我, 就[^不没坏灭]了$
`)

/** The fault persists, or the customer asks for a remedy. */
export const persistencePattern = compilePhrases(`
  still, same, again, worse, all the time, constantly, nothing, no (luck|change|difference|joy|good), not help*, useless, unusable
  exchange*, replace*, refund*, repair*, swap*, return*
  还是, 依[然旧], 仍然?, 一样, 照[样旧], [没不]管?用, 不行, 严重, 也没, [退修]
`)
