// How customers describe faults that any electrical product can have. See ../text/phrases.ts for the notation.

/** Returns the English phrases that say that one of `verbs` fails: "will not charge", "stopped charging". */
export function describeFailedFunctions(verbs: string): string {
  const negations = `not|never|no longer|unable to|(refus|fail)(e?s|ed|ing)? to|impossible to|barely|hardly|stop(s|p?ed)?|ceased?( to)?|struggl(es?|ing) to|quits?`
  const fillers = `even|really|always|reliably|consistently|once|automatically|quite|ever|actually|still|properly|fully|be|been|able to|seem to|want to|get \\w+( \\w+)? to`
  // "I have not charged it" describes the customer.
  return `(?<!(^| )(i|we) ((have|had|did|do|am|was) )?|^ha(ve|d) (?!refused|failed|stopped))(${negations})( (${fillers}))?( (${fillers}))? (${verbs})`
}

export const generalSymptoms = `
  # No function
  broken?, brok*n, broke down, faulty, defect*, malfunction*, kaput, busted, bricked, paperweight, doa
  (is|are) (a|just a) (brick|goner|lemon), dead, die[sd]?, dying, quit(s|ted)?$, out of order
  (goes|went|gone|going) (haywire|crazy|berserk), a dud, fried
  (gave|given) (out|up the ghost), (?<!(i|we) (have )?)(gave|given) up( (on me|after|today|yesterday|already)|$), (packed|pack(?= up)|conked|crapped) (up|in|out), (?<!(i|we|delivery|payment) (have )?)failed(?! (to|delivery)), (playing|acting) up, glitch*
  unresponsive, freez(es|ing), frozen?, on the (fritz|blink), (does|do|did|reads?|shows?) nothing
  nothing (chang|happen|work|light|come|type|play|show|regist)*, ^(still |then |just )?nothing$
  ^neither … (works|charges|connects|pairs|turns on)
  works? … (one time in|half the time|now and then|on and off|sometimes)
  no (have )?(response|reaction|function|typing|display|vibration|charging|power|signs? of life)
  only (works?|charges?|conn?ects?|turns on|lights up) (if|when|at|half|sometimes|for)
  (one|replacement|pair|unit) (where|that|which) … … works?
  (work|worked|lasted) (for )?(only |just |about )?(a|one|two|three|\\d+) \\w+ (then|before)
  ${describeFailedFunctions(`work(s|ed|ing)?(?! (for (me|us|my)|out|better))|wrok*|workin|werk*|function*|respond*|react*|regist*|start*|boot*|reset*|activat*|wake*|kick* in|trigger*|engage*|latch*|operat*|updat*|load*`)}
  ${describeFailedFunctions(`(turn|switch|power|com|go|stay|shut)* ((it|them|itself) )?(back )?(on|off|(?<!turn(ed|s|ing)? )up)|do(es|ing)? anything`)}
  坏(?![人处事话]), 故障, 失灵, 失效, 罢工, 报废, 歇菜, 挂了(?![个一]), 趴窝, 嗝屁, 变砖, 就[寄废]了, 残次品, 次品, 瑕疵, 死机
  (?<!^一直)(没有?|无|毫无)(任何|半点|一点)?(反应|响应|动静), (反应|动静)[都也]没, [按调转拧摸点]…没有?(任何)?变化
  不(更新|工作|灵|管用|好使|起作用|响应|通电|运[行转]|启动), 用不(了|起来|成)
  (不能|无法|没法|没办法)(正常)?(使?用|工作|开机|关机|启动|充电|打开|调节?|切换|操作), [开关]不(了|开|起来|掉|机)
  不[开关]机, 打不开, 启动不了, 时好时坏, 时灵时不灵
  (needs?|takes?) … (taps|presses|tries|attempts|goes), [按点试拍](好几|很多|半天|[两三几])[下次遍]?才
  (灯效|效果|功能)…(没了|消失), 是乱的, (测量|启动|升级|更新|充电)失败, 错乱, 紊乱, 不正常, 不行了, 废了, 掉了一, 装不[回上]
  (is|are|completely|totally|absolutely|proper) (cooked|toast|shot|knackered|borked|buggered|bust|stuffed|done for|wrecked|fucked|screwed|dodgy|janky), bit the dust, kicked the bucket
  (went|goes|gone) (pop|bang|phut), inaccurate, temperamental, erratic, hit (or|and) miss, comes and goes, non (functional|responsive|working), inoperable, error (code|message)
  (?<!(i|we) )(no|zero) (life|juice|luck charging), ${describeFailedFunctions('spin*|turn(s|ing)?(?! (up|out))|run(s|ning)?|do (it is|its|the) (job|thing)')}
  不准(?![备时]), (?<!还)(完全|彻底|根本)没用, 没用了, 发热…(严重|厉害|变), 变[软形黑黄], 抽风, 拉闸, 宕机, 凉凉, 嘎了, 噶了, 坏掉, 不动了, 不转, 转不[动起了], 不灵敏, 不听使唤, 失控, 乱[跳响闪按], 报错, 反应…(迟钝|很慢|特别慢)
  (好?[几多]次|半天|很久|好久|用力|使劲|大力)…才(有反应|能|会|行|亮|开|出|管用|有用), [按摸点拧调]…(没用|无效|不管用), 自[己动]…[停断]电?了, 没法儿?用
  (gave|given) up \\w+ing, (never|not) (came|come) back(?! to), (never|not) (once )?(giv|gave|got|tak|show|produc)* (a|any) (single )?(reading|signal|response)
  not (get|go|boot)* (past|beyond), [停卡]在…(画面|界面|logo), 只剩…(能用|能亮|有用), 又弹(回|起)
  # Power and charging
  ${describeFailedFunctions(`(re)?charg(e|es|ed|ing|in|eing)?(?! (me|for))|chrage|(hold|keep|take|accept)* (a |any |its |their |the )?charge`)}
  (turn|shut|switch|power|go|cut)* (itself |themselves |it ?self )(off|down|on)
  re(start|boot|set)* (itself|randomly|constantly|every|when*|over)
  (keeps?|kept|randomly|constantly) (on )?(turn|shut|switch|power|go|cutt?)* (off|out|down)
  (keeps?|kept|randomly) re(start|boot|set)*
  (off and on|on and off) (again and again|by|all|constantly|every), (off|down|out) (randomly|at random|every|mid|after (a few|a couple|\\w+ (sec|min)*)), boot ?loop*
  cut(s|ting)? (in and )?(out|off), (just|suddenly|randomly) (shut|turn|switch|power)* (off|down), (shuts|turns|switches|powers) (off|down) (as soon as|whenever|every)
  drain*, battery … (flat|swollen|swell*|bulg*|empt*), battery (only|barely|hardly) lasts?
  (lasts?|lasting) (only|barely|less than|under)
  only lasts?, (die|dead|flat|empty|gone|runs? out|ran out)* (in|after|within) … (min|hour|hr)*, (小时|分钟)都?(不到|撑不|用不)
  battery (goes|drops|falls|went|jumps) (from|to|down), lose*( \\w+)? (charge|power), (stuck|stays) (at|on) \\d+, intermittent*
  [充冲]不(进|上|了|满|到), 一天…充[两三四好几]+次, 电池不[耐行], 不[充存蓄]电, 掉电, 电[漏掉跑]光, [耗跑]电…[快厉]
  (电池|续航|电量|充满)…(只有|只能|撑不|不到|崩|就没), (分钟|小时|一会儿?)就(没电|关机|灭|断|停)
  电量(还是|一直)…(百分之|\\d|零), 鼓包, 鼓起
  (自动|自己|突然|无故|莫名|老是?|总是?|经常|频繁|反复|不停|一直)…(关机|重启|熄灭|灭), 接触不良
  (battery|charge) … (not|never) (last|go (above|past|up)), (will|does) not go (above|past), 电量…(不涨|不动|虚|跳|掉)
  充…[都也]没电, (第二天|早上|拿出来)还是没电, 待机…(只有|不到)
  (半天|小时|一晚上?|一会儿?)就…(耗[光完尽]|没电|用完), 充…还是(百分之|\\d)
  (goes|drops?|dropping|falls|went|jumps) (straight )?from (full|\\d+%?( percent)?) to, (flat|empty) (by|every|when|again|already), (are|is|go|goes|going) flat
  (only|barely|just) (get|gets|getting|got|manage|gives?) … (hour|hr|min)*, (hour|hr|min)* (from|out of|on|per) (a|one|each) (full )?charge(?= instead| max| tops| if that), (twice|three times) as long, (hours|forever|ages) to charge
  (直接|突然|自己|自动|老是?|总是?|经常)(断电|黑屏|停|没电|没了|休眠), 重[插连]…才, [没不]到?[一两几]\\S?(分钟|小时|秒)就
  (get|getting|lasts?|lasting) (\\w+ )?(an?|one|two|\\d+) (hours?|minutes?|mins?) (tops|max|at (best|most)|if that), (barely|hardly|not even) (lasts?|gets? through|makes? it)
  (battery|charge) … (runs? (out|down)|gone|goes) (\\w+ )?(fast|quick*|in|by|within|after), low battery … (full|after|within|straight), still (at|on|says?|shows?) (0|zero|empty|red|low batt*)
  (charg|recharg)* (it |them )?(twice|(two|three|four|\\d+) times) a day, only charges? (up )?to, not (last|make it through) (a|an|the|even|more)
  (中午|下午|半天|一天|半日|多久|会儿?|分钟|小时|首歌)就…(没电|低电|电量低|关机), 充[了满].*(还是(红|没电|[0零])|就…(电量低|电量不足|没电)), 电…[掉耗跑]得…快
  只能(用|听|撑|坚持)…(分钟|小时|半天), 一天[两三几]充, 充电…(没反应|断断续续|时断), 续航…(缩水|尿崩|跳水|腰斩)
  # Safety
  overheat*, (boiling|red) hot(?! water), (too|very|so|really|super|crazy|extremely|burning|scalding|dangerously) hot, smok(e|es|ed|ing), spark(s|ed|ing)?, melt*, scorch*
  burn(t|ed) out, (burning|burnt|electrical) (\\w+ )?(smell|odou?r), smell* … burn*, caught fire, explod*, blew( up)?
  blown, short(ed|s| circuit*)
  (electric|a|small) shocks?, tingl*, (shock|zapp?)(s|ed) me
  trip(s|ped|ping)? … (breaker|fuse|rcd|gfci|power|electrics), (kitchen |house )?(breaker|fuse|rcd|gfci|electrics) (trip|blow|goe|went)*, blows … fuse
  发烫, 烫手, 过热, 烫得, (特别|非常|很)烫, 冒[黑白]?烟, 火[花星], 打火, 起火, [焦糊]味, 烧[焦糊毁], 烧了(?![点些个一两几半\\d]), [熔融]化, 漏电
  触电, 麻手, [发点手]麻, (?<![没充断通停来有上满进掉耗])电[了到], 短路, 跳闸, 炸了
  # Materials and assembly
  crack(s|ed|ing)?, snapp(ed|ing), split, shattered, chipped, torn, ripped, lifting, separat(ed|ing)
  (worn|wearing|rubbing|rubbed) (off|away), (come|came|fell|fallen|falling) to (pieces|bits), stripped, uneven, dent(s|ed)?, bent, warp*, scratch(es|ed), fray*, peel*
  flak(e|es|ed|ing), rust*, corro*
  loose, wobbl*, rattl*, crooked, misaligned, discolou?r*, (?<!(box|parcel|package) )(came|arrived) … damaged
  (exposed|bare) wires?, wires? … exposed
  (fell|falls?|fallen|falling|came|comes?|coming|popped|pops?) (right |clean )?(off|apart)(?! (the|my|a|of))
  (button|screw|key|crown|pin)s? (fell|came|popped) out, (came|comes?|coming) (unglued|undone|away), detached
  stuck, stick(s|ing)(?! (to|with|out)), (?<=(keys|buttons) )stick, jam(s|med)?, seized, ${describeFailedFunctions('open*|clos*|shut|lock*|click*|budge|mov(e|es|ing)|rotat*|stay* (shut|closed|open|up|down|put|in place)')}
  裂, 碎了, 断了, 断掉, 折断, 破损, 变形, 翘, 划痕, 刮痕, 凹[陷痕], 掉[漆色皮], 褪色, 起[皮泡], 脱[落胶皮], 开胶
  锈, 毛刺, 缝隙…大
  松[动了脱垮], [很太]松, 晃[动得], 摇晃, 歪, 散架, 掉下来, 自己掉, 就掉了, 卡[住死], [按转拧推掰]不(动|下去)
  [合盖扣关]不(上|严|紧|住|拢), 弹不(起|回|出|上), 不回?弹
  (hole|gap|bubble|blister|bulge|sharp edge)s? (in|on|between|under), (screw|key ?cap|button|foot|pin)s? … missing
  missing an? (screw|key|button|foot)*, swollen, swell*, (?<!(over|on|the|some) )rocks
  缺(了?一?[个颗块]|口), 有个?[洞缺坑], 不平, 放不[稳平], (底座|支架)不稳, 开缝, 鼓了, 崩[了开], 脱[开线], 露[出铜], 扎手, 割手, 滑丝, 拧不紧
  是弯的, 弯[了曲], (一直|总是?|老是?|会|来回)晃
  (came|comes?|coming|pulling) (\\w+ )?(off|away|apart|out) (in my hand|at the|from the|the (track|rail|hinge)), came clean off, (sunk|sunken|caved|pushed) in, bulg(ed|ing|es), flimsy … (snap|bend)*
  (fell|falls|fallen|popped|pops|popping|dropped) out(?! of (my|the|his|her))$, unravel*, crumbl*, perished, splitting, bubbling up, fad(ed|ing) (off|already|after), (rubbed|wore|wears) off
  (come|came|comes|coming) (un(?!der|til|box|expect|pack|wrap|damaged|harmed|scathed)\\w+|loose), (gone|turned|turning|going|went) (all )?(brown|black|yellow|green|soft|floppy|stiff|sticky|cloudy), misshapen, deformed, buckled, slosh*, blister*, wonky, lopsided
  松开, 松掉, 陷(进|下)去, 塌[了陷下], 开线, 脱线, 破了, 破个?洞, 翘起, 掉渣, 磨[掉没], (?<![坏卖扔丢忘关删退换停断])掉了$, 拉不[上开动], 发黄, 粘手
  # Noise
  buzz*, b?zzz+t?, hum(s|ming)?, whin(e|es|ing), hiss*, whistl*, creak*, crackl*, squeak*, squeal*, screech*, high pitched
  (weird|strange|odd|loud|horrible|awful|terrible|nasty|annoying|funny|constant|grinding|clicking|popping) (\\w+ )?(noise|sound)s?
  异响, [杂噪][音声], 电流[声音], [滋嗞吱呲]{2}, [滋刺呲]啦, 嗡嗡, 嘶嘶, 沙沙, 咔咔, 嘎吱, 咯吱, 哒哒, 钢丝音, 啸叫, 怪声
  grind(s|ing), (clicking|ticking|ringing|popping|fizzing|beeping|scraping) (in|from|when*|noise|sound), fizz(es|ing), sizzl*, clunk(s|ing)
  [咯嘎咔哒吱滋噼啪咣哐][咯嘎咔哒吱滋噼啪嗒啦嚓当]…[响声], 奇怪的(声音|响声), 怪[响音], [蜂嗡轰]鸣, (声音|动静)(巨大|变得?…大), 电流麦
`

export const connectionSymptoms = `
  (pairing|connection|sync*) (fails|failed), disconn?ect(s|ing|ed|ion*)?, drop ?outs?, drop(s|ping) (out|off|every|constantly|the (connection|signal))
  keeps? dropping, unpair(s|ing)
  (connection|bluetooth|signal) … (drop*|unstable|cuts|fails)
  los(e|es|ing) (the |its |their )?(connection|signal|pairing|bluetooth), lag(s|gy|ging)?
  (sec*|noticeable|huge|big|input|audio) delay, (sec*|way) behind
  ${describeFailedFunctions('pair*|conn?ect*|sync*|stay* (connected|paired)|show(s|ing)? up|detect*|recogni*|discover*|reconnect*|link*|(find|see) (it|them|the (ear|key|watch|bud)*)')}
  连接?不上, 连不了, (无法|不能|没法)(连接|配对|识别|同步), (配对|识别|同步)(不[上了到出]|失败), 搜索?不到, (蓝牙|列表|设备)…找不到, 配不上
  认不[出到], 不识别, 断[连联开线], 掉线
  (老|总|经常|频繁|一直|老是|总是|就|必|会|容易|又)[断掉卡](?!电), (连接|蓝牙|信号)…(不稳|中断), 连[接上]?…就[断掉], 回连不, 延迟, 卡顿
`

export const leakSymptoms = `
  leak*, drip*, seep*, dribbl*, puddles?, weep*, ooz(es|ing), water (\\w+ )?(comes|coming|escapes|escaping|pools|pooling|collects|collecting|runs|running|trickl*) (out*|from|under|through|a?round|down|on|at)
  [漏渗滴]水, 往外[漏渗冒洒流], 漏(?![发电]), 渗, 一[滩摊圈]水
`

export const lightSymptoms = `
  flick*r*, strob*, (keeps?|kept|constantly|randomly|starts?|started) (blink|flash)*
  (blinks|flashes|flashing|blinking) (on and off|constantly|randomly|every|non ?stop)
  no (light|backlight|led)s?, (dim|bright) again, (light'?s?|bulb|leds?) (has |is |have |are )?gone, 暗下去
  turned (blue|yellow|green|pink|purple|brown)
  (is|are|was|went|gone|goes|stays?|go) (completely |totally |all )?(dark|black|blank|out)(?! of)
  (goes|turns|going|turning) on and off
  ${describeFailedFunctions('lights?|lit|lighting|illuminat*|glow*')}
  不亮, 亮不(了|起来), 点不[亮着], 熄[了灭], 闪烁, 频闪, 一闪一闪, 闪个不停, (一直|老是?|总是?|不停|狂|乱|在|会)闪, 闪[得屏]
  关了…还…亮, 忽[明亮]忽[暗灭], 忽闪, ([又还也就]|开始)闪, 闪[来啊一]?闪, 不会亮, 没亮, 黑了, 暗了, 光…[抖跳], 一半…[黑暗], 时亮时[灭不暗], 一会儿?亮一会儿?[灭暗], 灭了, 就灭, 才亮
`

/** Expressions that contain a symptom word and describe no symptom. They are removed before classification. */
export const idioms = `
  dead (tired|serious|pleased|cheap|nice|comfy|silent in use|end|easy|simple|quiet|set|on(?! (arrival|the|day|delivery|me))|chuffed|happy|good), dying to
  broke the bank, i am broke, broken (in(?! (half|two|the))|english), heart ?broken
  stuck (with|(in|at) (the )?(transit|customs|depot|warehouse)), i am stuck, (?<!(sounds?|us(e|es|ed|ing) (it|them|one|the \\w+)) )(like|as) (a|an) \\w+
  work (with|in) (my|the) (room|decor|desk|kitchen|style), loose (leaf|tea), frozen (fruit|berries|food|meat|veg*|bananas?), split (layout|keyboard)
  cracking (good|product)
  # Everyday context that has a word of an accident
  (walk|feed|fed)* (the|my|our) (dog|cat), dog walk*, 遛狗, 带[娃孩]子?, (spill|spilt|dropp)* nothing, (?<!never )took (it|them) (off|out) (to|before|for) (i |a |my |the )?(shower|swim|bath|wash)*, 洗完澡, 洗澡前
  # Expected behaviour
  (lovely|nice|satisfying|pleasant|great) … (click|thock|clack)* (sound|noise), hot (very|really|so|super) (fast|quick*), (dark|black|off) (when|if) i (lower|drop) my (wrist|arm)
  定时(到了?|结束)…(灭|关机?|停)了?, (外面|外界|周围|环境|地铁|飞机)[上里]?的?[噪杂][音声](…没了)?
  (turn|switch|shut|click|cut)s (itself )?(off|out) (when|once|as soon as|after) (it|the water) (has |is )?boil*, (?<![没不未]烧?)开了?之?后?就?会?(自己|自动)就?(断电|跳|停|关)了?$
  not (be )?(happier|better), [像跟和](?!蚊子)…(一样|似的), (心情|急|气|吓|累|乐|高兴|开心|激动)坏, 好坏, 坏不了, 不坏, 歪打正着
`
