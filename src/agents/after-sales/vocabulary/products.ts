// The vocabulary of each product in resources/after-sales/orders.json. See ../text/phrases.ts for the notation.
import { connectionSymptoms, describeFailedFunctions, leakSymptoms, lightSymptoms } from './symptoms'

export interface ProductVocabulary {
  /** The product, and the parts that identify it. */
  names: string
  /** Parts that other kinds of product have too. */
  parts: string
  symptoms: string
}

const earphones: ProductVocabulary = {
  names: `
    ear ?(phone|bud|piece|pod)s?, head ?(phone|set)s?, buds?, (left|right) (one|side|ear|channel)
    (one|either|each|both) (side|ear)s?
    charging case, the (left|right)(?= (is|has|does|will|keeps)), 耳机, 耳塞, 耳麦, [左右单]耳, [左右][边侧]那?[只个]
    充电[仓盒], 耳机[仓盒]
  `,
  parts: `
    case, lid, hinge, tips?, stem, mesh, mic*, speakers?, drivers?, sound, audio, volume, bass, music, calls?, anc
    noise cancel*, voice, touch, left, right
    声音, 音[量质乐], 麦克风?, 话筒, 通话, 降噪, 触[控摸], [左右一两][边只侧], 盖子?, 仓, 低音, 听歌
  `,
  symptoms: `
    ${connectionSymptoms}
    (no|zero) (have )?(sound|audio|output|bass|volume|light), (goes|went|gone|gets|got) (\\w+ )?quiet, barely (there|audible)
    inaudible, blown, fuzz*, clipping, scratchy
    (pause|pausing|beep)* (randomly|constantly|every), 蚊子, 劈了?, 刺耳, 沙哑, 变[调声], 卡[一得], silent
    (gone|went|is) mute, static, distort*, muffled, garbled, tinny, robot(ic)?, sounds? like … (underwater|tunnel|tin)
    constant beep*, (break|broke)* up, 闷闷的, 发闷
    echo(es|ing)?, stutter*, choppy
    skip(s|ping), pop(s|ping), (too|very|is|so|really|super) (quiet|faint)
    (quieter|louder|softer|weaker|lower) th[ae]n the (other|left|right), much quieter
    (sound|audio|music) … only … (one|left|right), only … (one|left|right) … (work|play|charg|connect|pair)*
    only (get|hear|play|com|charg|work)* … (one|left|right)
    (not|barely|hardly) hear (me|the (left|right)|any*|a thing|my voice|from|out|in), (no ?one|nobody) can hear
    half (the )?(volume|as loud), volume … … half, not get (any )?(sound|audio), lower volume, out of sync, unbalanced
    underwater
    (nothing|silence) (from|in|out of), white noise, ${describeFailedFunctions('lights? up|play*|pick* (\\w+ |my \\w+ )?up|(mak|produc)* (any |a )?sound|cancel* (any|noise)')}
    sound* (like )?… (robot|dalek|far away|miles away|under water), (lost|los(es|ing)) (all )?(the )?(sound|audio|volume|bass), (sound|audio|volume|bass|anc) (\\w+ )?(gone|went$|dropped|drops|dips|fades|disappears)
    (volume|sound) … (up and down|jumps|changes (by|on)), (one|left|right) (\\w+ )?at a time, (keeps?|kept) (on )?(paus|beep|skipp)*, (hear|understand) a word, (is|are|so|very|really) low$
    (way|much|far|lot|noticeably|clearly) (lower|quieter|softer|louder|weaker)(?! than (my|i|the old)), (lower|low|down) in volume, whisper*, sounds? like .+ (through|inside|in) an?, imbalance*, one sided, (wind|buzzing|rushing) noise
    [左右][耳边只]…[小轻闷](声|得|了|一|很)?$, 隔着…(东西|被子|墙|层), 忽远忽近, 一顿一顿, 吞[字音], 电音
    声音…(发[劈虚破飘颤抖]|模糊|变形|一顿|卡|炸|没了), 机器人, 水[里下]…(说话|声), 只能连…一[只个边], 不能同时, 自[己动]…(暂停|切歌|挂断), 收不[到了]音, 收音…[差小], 声音?小得, 没有?音乐
    (没有?|无)(任何)?声, 没音, 声音?[都也]没, 不(响|出声|发声), 哑了, 听不[到见清]
    (声音|音量)…([很太别变显常]小|忽大忽小|发闷|不一样|不一致|断)
    一[边只个]…[大响]…一[边只个], 一大一小, 比…[小轻](很多|好多|一)?, 只有…(响|有声|能用|出声|能连|能充), 偏音, [破爆]音
    失真, 底噪, 回[声音], 断断续续, 时有时无, 一卡一卡, 不同步, 降噪…(没用|没效果|没了), 不亮
  `,
}

const keyboard: ProductVocabulary = {
  names: `
    key ?boards?, keeb, keys?, key ?caps?, space ?bar, backspace, num ?pad, caps ?lock, stabili[sz]ers?
    键盘, 键帽, 空格, 回车, 退格, 方向键, 字母, 数字键, 轴体?, [a-z]键
  `,
  parts: `board, wasd, arrows?, fn, alt, delete, numbers?, lettering, 数字, 大写, enter, shift, ctrl, esc, tab, letters?, row, backlight*, rgb, knob, dongle, receiver, feet, typing, legends?, ^[一-龥][一-龥]键, 键, 背光, 灯[效光], 旋钮, 接收器, 脚撑, 打字`,
  symptoms: `
    ${connectionSymptoms}
    ${lightSymptoms}
    chatter*, ghost*, double (typ|press|input|letter|regist|click)*
    (typ|regist|input|enter|print)* … (twic*e|double|multiple|two|three|random|wrong|by itself|on its own)
    repeat(s|ing), (miss|skip|drop)* (\\w+ )?(letters|keystrokes|inputs|characters|presses), sticky, mushy
    (press|hit|mash)* … (really hard|several times) (to|before|for), (hammer|mash)* (to|before)
    (needs?|takes?) … (hard|firm) press*
    press* \\w+ (also )?(gives|types|prints|triggers|produces)
    ${describeFailedFunctions('typ(e|es|ing)|(spring|come|pop|bounce)* (back|up)')}
    types (?<letter>\\w)\\k<letter>+, [按敲]了?没字
    (giv|get|got|put|produc|spit|com|appear|show)* (me |out |up )?(two|three|double|twice|multiple|extra|\\d) (\\w|letters|spaces|char*|of|times), (appear|show|come)* (up |out )?(twice|doubled?)
    doubl(es|ing), auto ?typ*, (com|typ)* (many|several) times?, (typ|press|scroll)* (by )?(itself|on its own), spam(s|ming), (shows?|glows?) the wrong, (wrong|random|different|extra) (letters?|char*|symbols?), gibberish, (eats|swallows) (\\w+ )?(letters|inputs|key*)
    (letters|keystrokes|presses|inputs) … (missing|missed|dropped|skipped), only regist*, (letter|key)s? … (rubbed|worn|fad)*, held down
    (extra|double|random|phantom) (spaces|keystrokes|presses|inputs), miss(es|ing) … … (letters|keystrokes|presses), (permanently|always|constantly) (pressed|held), none of the keys, (goes|going) to sleep (mid|while)
    [打按敲]…(出来?的?是|变成|却出), [蹦跳冒多]出…(个|串|字), 重复(输入|触发|出), 一直(输入|重复|删), 键位…[乱错], 发涩, 连[打发点], 冲突, 没有?输[入出], 吃[字键]
    stays? (down|pressed), 起不来, 连[击键], 双击, 串键, 卡[键涩], 粘[键连], [丢漏吞]字, 断触, 乱码, 打不[出了], [按敲]不出, 不出字, 不触发
    (无法|不能)(输入|打字), 输入不了
    [按敲]一[下次]…[出删], 出来?[两好几三]+个, 按[a-z]出, 自[己动]…(打字|输入|出字|触发), 回弹…[慢差], (用力|使劲)…才
  `,
}

const watch: ProductVocabulary = {
  names: `(smart ?)?watch(es)?, crown, bezel, heart rate, 手表, 腕表, ^表, 表[盘带冠壳扣], [这块]表, 心率`,
  parts: `
    (touch ?)?screen, display, face, glass, strap, band, clasp, buckle, sensors?, (sleep|step) track*, 轨迹, gps, steps?, counter, pedometer, time
    clock, alarm, vibration, touch, notifications?, speaker, mic*
    后盖, 侧键, 睡眠, 抬腕, 屏幕?, 触[屏控摸], 显示, 计步, 步数, 定位, 血氧, 传感器, [震振]动, 时间, 闹钟, 消息, 通知
  `,
  symptoms: `
    ${connectionSymptoms}
    ${lightSymptoms}
    condensation, fog(s|ged|ging)?, 起雾, 水雾, 越走越, 走[时得]…[慢快]
    freez*, frozen?, crash*, (black|blank|white) screen, (goes|going|went|turns) (white|green|blank|black), never … (lock|fix|signal)
    (steps|pulse) … … (asleep|sitting|driving|on the table), no (display|picture|reading*|sound)
    lines? (down|across|on|through), (green|pink|vertical|horizontal) lines?
    strip(es?|ed|e?y), (los|gain)(e?s|ing) \\w+ minutes
    (black|dark|bright) (spot|patch|dot)s?, burn in, ghost touch*, (way|wildly) off
    (reads?|shows?) (zero|0), (loses|losing|wrong) time
    (says|reads|shows|showing|counts?|counted|logs?|logged|records?|recorded|thinks|reckons) … \\d\\S+ … … (sat|sitting|asleep|sleeping|resting|lying|in bed|driving|on the (sofa|couch|table))
    (heart rate|pulse|readings?|gps|steps?|count*|time|distance|route) … (all over the|wrong|miles off|nonsense|jumps|spikes|(minutes?|hours?) (slow|fast|behind|ahead|out|off))
    pixels?, (runs?|running|minutes?) (slow|fast|behind), (no|not (get|receiv)* (any )?)notifications, (only|just) (shows?|gives?) (me )?(dashes|the logo), (moisture|mist|misted) (under|inside|behind|up)
    (thinks|reckons|claims) (that )?i, (dim|faint|washed out) … … (max*|full), 起…雾, 没有?记录, 记录不[了上到], 不记录, 数据…(丢|没了)
    (不动|坐着|躺着|睡觉|没走|没戴|桌上).*([记计显涨]|心率).*(步|\\d|百), (心率|步数|血氧|定位|时间|轨迹|数据)…(离谱|[乱飘漂偏]|不对|不变|不动|[是为][0零]|横杠|[慢快差]了), 定位不[到了上], 不同步, 抬腕不, 残影, 色块, 雾气
    ${describeFailedFunctions('track*|count*|record*|read*|measur*|vibrat*|display*|show*(?! up)|keep* time|lock* on')}
    [黑花白绿蓝]屏, [竖横绿亮黑条道][线纹杠], 条纹, [坏亮]点, 黑斑, 漏液, 卡在, 不显示, 显示不[了出全], 测不[出了到准]
    不[计记]步, 不[震振]动?, 定不[了到]位, 乱跳, [划滑点]不动, 闪退, 收不到…(消息|通知|提醒), 不提醒
  `,
}

const kettle: ProductVocabulary = {
  names: `kett?les?, kettel, spout, (heating )?element, 水壶, 壶[盖底身嘴把口]?, 内胆, 加热盘`,
  parts: `
    lid, handle, base, filter, catch, latch, hinge, thermostat, lever, gauge, water, inside, bottom, seam, seal
    shut ?off, glass, temperature
    盖子?, 把手, 手柄, 底[座部盘], 卡扣, 滤网, 温控, 保温, 水
  `,
  symptoms: `
    ${leakSymptoms}
    light (went|goes) out(?! (when|once)), lukewarm, tepid, (base|bottom|worktop|counter) … wet
    water (all over|on|under) the (worktop|counter*|table|base), 开了…(不停|一直|继续)地?烧
    (stays?|still|remains?) (stone )?cold
    (brown|orange|black|rusty) (spots|specks|flakes|bits|marks), (flakes|bits|specks) (of \\w+ )?in (the|my), (off|stops?|out) … (too (early|soon)|early|half ?way|before), (only|just|barely) (gets? |still )?warm, (just )?(carries on|continues) boiling
    boils and boils, water (\\w+ )?(everywhere|underneath|under it), (plastic|chemical|metallic) (taste|smell), (switch|lever|button) (\\w+ )?(pops|flicks|springs|clicks) (straight |right )?(back|up|off)
    spit(s|ting), spurt*, sputter*, splutter*, water … (into|inside|in) the (handle|base), (never|not) (get|reach|com)* (to |past |beyond |above )?(the |a )?(boil*|warm|temperature), [喷溢]出来, 往外[喷溢]
    不会?自[己动]…[跳断关停], (还是|只是|只有|只能…)[温凉冷], 烧到…就…[停断跳], 烧不到, 没开就, 烧…(半小时|半天|[二三四]十分钟)…[才还都], 要(半个?小时|[二三四]十多?分钟), 不会?停, 停不下, [黄黑褐][点斑], 怪味, 不跳
    (off|stops|out) … before … boil*, (keeps?|kept) (on )?boiling, boil* (continuous*|non ?stop), auto* (cut|shut|switch)? ?off (\\w+ )?not, boils (dry|forever|over)
    takes … (forever|ages|\\d\\d min*) to, (taste|smell)* … (plastic|metal|chemical)*
    (pop|fl[iey]|spring|sprang|flip|swing|fall|com)* open, no (heat|light), ${describeFailedFunctions('heat*|boil*|warm*|get* (hot|warm)|click* off|stop* boiling|keep* warm|lights? up')}
    不(加热|烧水|保温|跳|断电|沸腾|发热|热|亮), [烧煮]不[开热了], 加不了热
    (无法|不能|不会)(自动)?(加热|烧水|断电|保温|跳)
    不自动(断电|跳|关), 没烧?开就, 一半就[停断跳], 提前(断电|跳), 一直烧, 还是[凉冷]的, 塑[料胶]味, 异味, 往下掉
    自[己动]弹开, (马上|立刻|就)[弹跳]
  `,
}

const lamp: ProductVocabulary = {
  names: `lamps?, desk light, (lamp ?)?shade, gooseneck, dimmer, 台灯, 灯[臂头杆罩座珠管泡], [这个盏]灯, ^灯`,
  parts: `bulbs?, arm, neck, head, joint, base, clamp, stand, pole, hinge, knob, brightness, (colou?r )?temperature, touch, 灯光?, 光, 亮度, 色温, 底座, 支架, 转轴, 关节, 触[控摸], 旋钮, 调光, 档位?`,
  symptoms: `
    ${lightSymptoms}
    blink(s|ing), flash(es|ing), puls(es|ing), droop*, sag(s|ging)?, flop*, slump*, collaps*
    (sink|dropp?|fall|tipp?|slid)* (back )?(down|forward), (getting|gets|got|gone|went|become|became) … dim*
    dimmer than, half as bright, dims (itself|randomly|after), (dim|bright|chang|turn)* … (by itself|on its own)
    (half|some|third) … leds … (out|off), only … (half|some|one) … (lights?|works?)
    (sink|dropp?|fall|creep|lower|nod)*s (\\w+ )?(to|onto|towards) the (desk|table), not (hold|stay)$, (comes?|turns?|switches|goes) (on|off) (by|on|at|in the middle|after), (very|really|so|super) dim, barely (any light|glows?)
    only … (setting|level|mode|brightness) works, (stuck|stays) (on|at) (the )?(full|max*|low*|one|bright*|dim*), (keeps?|kept) (on )?(dimm|chang|fall|sink|tipp)*, (go|goes|going) dim, dark (patch|section|spot)
    低头, 抬不起, 定不住, 只[剩有能]…一[个档种], 切换不[了过], 关不[了上掉], 光…发[绿紫红], 一[截段排边]…[黑暗], 亮度…(乱|跳|忽|不稳), 自[己动]…(倒|掉|滑)
    ${describeFailedFunctions('dim(s|ming)?|adjust*|chang* (the )?(bright|colou?r|mode)*|(hold|keep)* (its |the |in )?(position|angle|place)|stand* up|stay* upright')}
    调不[了动亮暗], [撑立固定站]不[住稳], 耷拉, 下垂, 垂下, 往下[掉垂滑], (越来越|变|发)暗, 只[有亮]…(一半|半边)
    自[己动]…([亮暗]|变色|开|关), 发黑, ^闪, 灯闪
  `,
}

/** For a product that is not listed here. Its names come from the order. */
export const fallbackVocabulary: Omit<ProductVocabulary, 'names'> = {
  parts: `
    zip(per)?s?, straps?, seams?, stitch*, fabric, lining, pockets?, buckles?, clips?, handles?, wheels?, castors?, legs?, arm ?(rest)?s?
    seat, soles?, heels?, laces?, sleeves?, lid, jug, jar, bowl, seal, base, bottom, stand, hinges?, motor, blades?, pump, fan, knob, dial
    cursor, pointer, 光标, 指针, timer, remote, screen, display, sensor, lens, speeds?, settings?, sound, scroll, click, lever, head, tank, nozzle, filter, valve, lock
    拉链, 拉头, [肩背]带, 带子, 缝线, 面料, 内衬, [卡插]扣, 把手, 提手, 扶手, 靠背, 轮子?, [鞋杯]?底[座部]?, 盖子?, 杯[身体], 密封圈, 电机, 马达, 刀[片头]
    扇叶, 叶片, 旋钮, 档位?, 定时, 遥控器?, 屏幕, 摇头, 升降, 滚轮, [左右]键, 支架, 水箱, 声音
  `,
  symptoms: `
    ${connectionSymptoms}
    ${lightSymptoms}
    ${leakSymptoms}
    ${describeFailedFunctions('heat*|cool*|blend*|blow*|suck*|pump*|spray*|oscillat*|swivel*|zip*|fasten*|fold*|scroll*|track*|print*|play*|inflat*|adjust*|reclin*|ris(e|ing)|grind*|brew*')}
    jumpy, tears?, tore, rips?, holes?, snag(s|ging)?, stall(s|ed|ing), sink(s|ing), sag(s|ging), collaps*, shak(es|ing), double click(s|ing), regist* twice, no (sound|suction|heat|air*)
    不(加热|制冷|出[风水]|摇头|回弹), [升降调打搅]不[了动碎起上], 没有?(声音?|风|吸力), 变双击, 往下[掉降滑沉], 抖得, 连[击点], 撕开, 崩线
  `,
}

export const productVocabularies = [earphones, keyboard, watch, kettle, lamp]

/** Parts of any product, and words for the ordered item itself. */
export const generalParts = `
  items?, products?, units?, things?, device, goods, purchase, order, ones?, pair, sides?, parts?, piece, battery
  batteries, percent*, charg*, cable, cord, wires?, plug
  adapter, port, usb, connect*, bluetooth, pairing, buttons?, switch(es)?, controls?, power, lights?, leds?, indicator
  casing, housing, shell, body, frame
  plastic, metal, paint, coating, finish, screws?, firmware, top, back, cover, surface, edge, corner, other, rest, whole
  problem, issue, fault, modes?
  东西, 商品, 产品, 宝贝, 货, 机[器子身], 设备, 电[池量源], 满电, 续航, 充电[器头口线]?, 线, 插[头口], 接口, 蓝牙, 连接
  按[钮键], 开关, 指示灯, 外壳, 塑料, 涂层, 漆, 螺丝, 表面, 功能
`
