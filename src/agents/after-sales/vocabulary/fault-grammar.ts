// General fault grammar. See ../text/phrases.ts for the notation.

const ANOMALY_NOUNS = `(stripe|streak|line|spot|blotch|blob|smudge|stain|gap|noise|racket|smell|stink|squeak|tick|click|delay|lump)s?`

/**
 * Sentence forms that usually describe a fault, whatever their verb. They count only if the text has no other evidence,
 * because "it keeps surprising me" has the same form.
 */
export const weakSymptoms = `
  (?<!(^| )(i|we|you|staff) (can )?)(will not|refuses? to|no longer|stopped|fails? to|can not be) (?!(fit|suit|match|matter|need|want|be|have|do$|arrive|help|disappoint|buy|order|by|me|us))\\w+
  (?<!(^| )(i|we|you|staff) )(?!^keep )(keeps?|kept) (on )?(?!(work|go|runn|play|amaz|surpris|impress|ask|tell|say|send)ing|getting better|happen)\\w+ing
  (by|on) (itself|themselves|its own|their own), non ?stop, randomly, at random
  every (few|couple|other|\\d+)? ?(sec|min)*, for no reason, no matter (what|how), ignores
  (makes?|making|emits?|gives? off) (a|an|this) … (noise|sound|smell), now nothing, never worked
  (?<!(^| )(i|we) (do|can|am|are) )not (?!(need|want|like|use|wear|have|be|fit|suit|sell|sold|matter|bother|interested|required))\\w+ (\\w+ )?(\\w+ )?(any ?more|properly|correctly|(like|as) (it|they) (should|used))
  (?<!(i|we) (just |have )?)(stopped|quit|stops)( (completely|altogether|dead|on me|(after|half ?way|mid) .+|today|yesterday))?$
  (have|has|had|need) to … … (fiddle|wiggle|jiggle|(five|six) (or \\w+ )?times|to get (it|them|any|a)|before it|for it to|(two|three|four|five|several|\\d+) times|twice|again and again)
  nothing \\w+ happens, (发出|有)…响声, only (?!(comes|ships|has|fits|holds|costs|takes|needs|is|was))\\w+s (if|when|after|once|half|sometimes), half the time, out of nowhere
  (and|then) that was (it|that), ^that was (it|that)$, all of a sudden, over and over, (gets?|getting|got) worse, (stuck|stays?) (on|in) \\w+ mode
  no (?!(need|idea|use|good|thanks|regrets?|trouble|hassle|worries))\\w+ (at all|any ?more|whatsoever), (does|doing) its own thing, mind of its own, possessed, double \\w+ing, (opens?|press(es)?|plays?) random
  without (me|anyone|anybody|being) (\\w+ )?(touch|press|do)*, (carr(y|ies|ied) on|continues) \\w+ing, (straight|right) back (off|out|up|down), all over the (place|screen|shop), instead of \\w+ing
  (than|as) (when (i|it|they|new)|it (was|did|used)|they (were|did|used)|before), (is|are) (supposed|meant) to, (takes?|taking) (about |like |over |nearly )?(ages|forever|\\w+ (goes|tries|attempts)), even (when|though|with|after|on) … (off|full|max*|new|charged|empty)
  (?<action>[变跳闪晃])来\\k<action>去, (很久|好久|半天)才, 莫名其妙, 无缘无故, 无故, 明明…[却还就], 少了一?[半大], 越用越(?![好顺喜爽舒])[一-龥]
  (?<!(^| )(i|we) )can not get (it|them|the \\w+) to, every so often, (one|1) (in|out of) (every )?(\\d+|three|four|five|ten), (every|each) (other|second|third) (time|press|try), (no longer|not any ?more) (there|on)$
  中邪, 闹鬼, 死活(不|没), 怎么[一-龥][一-龥]?[都也]不, [一-龥]着[一-龥]着就?(不|没|停|断|自), 一[一-龥][一-龥]?就(停|断|掉|灭|卡|关|死)
  (there is|hear|hearing|get|getting) (a|an|this) … (sound|ticking|clicking|tone|${ANOMALY_NOUNS}), (not|barely|hardly) (make out|understand|hear) (a word|me|what i), (went|gone|goes) (funny|weird|wonky|mental|nuts)
  [才就]能?(有反应|能用|出来?|识别|连上)$, 得(重新|反复|一直|使劲|用力), 要…[按压扶捏]着才, 越来越([小慢短差弱]|严重), 有时候?…有时候?, 一会儿?…一会儿?.
  (?![戴放受忍舍对比差说记等要顾来想找买看用系得算少大过回停穿装塞睡拎说听谈提舒瞧惹])[一-龥]不[了上进出动开住下起](?![解班次单])
  时[一-龥]时[一-龥], 忽[一-龥]忽[一-龥]
  一(?<syllable>[一-龥])一\\k<syllable>, 自己(就|会|一直), 动不动就, 时不时
  (老是|总是|一直在)(?![很都挺好用等说忘记想]|.错)[一-龥], 没(有?效果|作用), [按点摸调充试]…[也都了]没用, 异常, 失常
`

/** Verbs whose negation describes a feature, a taste or a merit, and no fault. */
const NON_FUNCTION_VERBS = `(have|ha[sd]|come(?! (on|back|out))|includ|support|offer|fit|suit|match|look|feel|seem|sound|matter|bother|need|requir|want|like|us(e|ed)$|go(es)? (with|well)|liv|meet|justif|arriv|deliver|ship|sa(y|id)|mention|cost|weigh|take (up|long|much)|hurt|slip|slid|disturb|wake (the|my)|disappoint|let|fail|miss|skip|get (hot|warm|in|old|dirty)|be|been|help|make (sense|me|a difference|much)|belong|do (it|much) for|appeal|interest|impress|know|think|mind|care|really|quite|exactly|happen|chang|go(ing)? to|fault|complain|beat|los|giv\\w+ me|caus|put a|fall|reach|do(?= \\w))*`

/**
 * Forms that can also describe a feature or its absence, as "it does not swivel" does. They count only directly after
 * the ordered item, one of its parts or a pronoun, and only in a text that has one of `complaintCues`.
 */
export const predicateSymptoms = `
  ((does|do|did|can|would) not|never) ((even|always|ever|seem to) )?(?!even|always|ever|${NON_FUNCTION_VERBS})\\w+
  (is |are )?not (?!${NON_FUNCTION_VERBS}|any|some|amazing|bor|annoy|tir|distract)\\w+ing, (is|are) not (there|found|listed|seen), ceased
  only (?!${NON_FUNCTION_VERBS}|holds|takes|is|was)\\w+s, (begun|began|started|starts|starting) (to (?!grow|feel)\\w+|(?!grow|work|feel)\\w+ing)
  (has|have|shows?|developed|makes?|making|got) (an?|this|some|these) … ${ANOMALY_NOUNS}, (goes|go|went|turns|switches|shuts|clicks) (off|out) (again|after|within|as soon|whenever|when i|if)
  (slowly|gradually|just) (goes|go|sinks?|slides?|drops?|fades?|creeps?|stops?|disappears?|vanish*), (disappear|vanish)(s|es|ed), (stops?|starts?) and (stops?|starts?)
  (is|are|has|have) (all )?(gone|wrong)$, (just )?went$, needs? (an? )?… (push|press|whack|wiggle|jiggle|reset|restart)*
  (?!cost|weigh|need|want|lack|miss|ha[sd])\\w+(s|ed) (absolutely )?nothing, (sometimes|occasionally|suddenly|often|constantly|frequently) (?!${NON_FUNCTION_VERBS}|works|is|stays|lasts|gets)\\w+s
  only \\S+ (sec|min)*, (says|reads|shows|displays) … (when|while|even though), (jumps?|skips?|stutters?|stalls?|hangs?|crash(es)?|lags?|spins? freely|slips)(?= |$), used to (?!be (my|a))\\w+
  (突然|忽然|偶尔|经常|有时候?)(?![很都挺好用等说觉想戴带有要能可得公婆板师人家体的共之])[一-龥]+, 变得?(?![好漂方])[一-龥][一-龥]?了
  乱[一-龥], 隔…[一-龥]一[次下], (?<![就也都我])不(?![要想用买换退修需喜麻等管问说找考打合行好是对错早少小多见记太来去在给爱怕再贵难])[一-龥]([一-龥]|[起出][来去])?了$
  (出现|出来|多了?|长了?|有)…([杠纹斑缝印痕]|[黑白亮绿红][点线块边圈]|响声|[怪异臭]味), [却反]而?[往变是出], [得要]…才(能|会|通电|行|可以)?[一-龥]?[一-龥]?[一-龥]?$, (无法|不能|没法)(?![退换接理忍联])[一-龥], 自己就?(?!带|连)[一-龥]…了$
`

/** Words that show that the behavior is new or unwelcome: a change, a frequency, an attempt to fix it, or dismay. */
export const complaintCues = `
  any ?more, now, since, lately, today, yesterday, suddenly, begun, began, started, ceased, developed, already, again, after, still, at all, sometimes, only, never, so much as, somehow
  every time, each time, whenever, as soon as, nothing, tried, reset*, restart*, reinstall*, annoy*, disappoint*, frustrat*, useless, ridiculous, help, fix*, fault*, wrong, \\w+ly, ${ANOMALY_NOUNS}
  现在, 最近, 今天, 昨天, 这[两几]天, 突然, 忽然, 偶尔, 有时, 才, 刚, 开始, 已经, 却, 还是, 出[现来], 乱, 隔, 试[了过], 重[启置新], 怎么, 咋, 烦, 无语, 质量, 换货, 售后, 根本, 完全, 从来, 没法
`

/** A clause about the customer's comfort has the form of a fault without being one: "眼睛不酸了". */
export const comfortWords = `eyes?, wrists?, neck pain, hands? ache, headaches?, comfort*, comfy, 眼睛, 耳朵[不都也疼痛], 手腕, 脖子, 腰, [酸疼痛累], [晃刺伤]眼, 舒服, 习惯`
