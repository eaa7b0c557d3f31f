// The context that customers give with a real fault. See ../text/phrases.ts for the notation.
// Add a location, a material or a forceful verb only inside a phrase: "on the train" is harmless, but "train" is not.
import { PERSON } from './circumstances'

/** Attempts to find or fix the fault, and the people who were consulted. */
const troubleshooting = `
  (re|un)?install*, download*, upgrad*, (re)?configur*, (re)?calibrat*, toggl*, (en|dis)abl*, select*, swap*, delet*, h[eo]ld(ing)? (down )?the (\\w+ )?(button|key|crown)
  troubleshoot*, diagnos*, inspect*, examin*, verif*, confirm*, compar*, ruled? out, repeat*, retr(y|ied), attempt*, wait(s|ed|ing)?
  search*, googl*, look*, forg[eo]t(ten)? the (device|pairing), (power )?cycl(e|ed) (it|them|the), r[au]n (a|an|the) (\\w+ )?(test|updat|diagnos)*
  drivers?, software, apps?, version, latest, official, original, supplied, included, provided, spare, correct*, multiple, various
  windows, linux, ios, macos, bios, wireless, wired, modes?, menu, adapters?, leads?, cords?, plugs?, fuses?, bulbs?, breaker, mains
  (dry|soft) cloth, cotton (bud|swab), compressed air, steps?, procedure, process, guide, leaflet, booklet, faqs?, online, forums?
  advice, advis*, suggest*, recommend*, accord*, tips?, fix(es)?, solutions?, results?, effect, success, improve*, persist*, remain*
  ${PERSON}'s, dim, manufacturer, maker, seller, electrician, technician, agent, team, colleagues?, co ?workers?, neighbou?rs?, people, everyone, nobody
  ask*, spoke, speak*, talk*, contact*, messag*, email*, wr(ote|itten), repl(y|ied), mention*, explain*, complain*, attach*, pictures?
  重装, 卸载, 下载, 安装, 组装, 装[好上完], 驱动, 软件, 版本, 官[方网], 原装, 自带, 教程, 步骤, 方法, 办法, 网上, 攻略, 指[导引], 提示
  复位, 初始化, 格式化, 长按, 短按, [单双]击, 删[除掉了], 取消, 忽略, 搜索, 切换, 校准, 排[查除], 检[查测], 测试, 确认, 对比, 操作, 反复, 尝试
  按照, 照[着做], 根据, 要求, 建议, 咨询, 联系, 反[馈映], 问[过了], 厂家, 卖家, 师傅, 电工, 找, 等[了待], 依[然旧], 仍然?, 照样, 无效
  休眠, 唤醒, 绑定, 账号, 激活, 登录, 静置, 折腾, 白搭, 苹果, 安卓, 华为, 小米, [有无]线, 插[头口孔], 电源, 适配器, 保险丝, 灯泡, 触点, 干布, 棉签, 清理, 所有, 各种, 任何, 其[他它]
`

/** How the item was bought, received and kept. */
const ownership = `
  own(ed|er), receiv*, reach(ed)? (me|us), (left|delivered) (at|on) (my|the) (door|doorstep|porch), turned up, showed up, post, mail
  sale, discount, deal, review*, rating*, cost, spent \\S*\\d\\w*, dollars?, pounds?, euros?, bucks, quid, expensive, premium, worth, waste*
  packed, served, surviv(ed|es), warranty, guarantee, expired, seal(ed)?, wrapp(ing|er), sticker, label, condition, assembl*, setup, initial*, arrival, customer, loyal, previous*, old, older
  (in|into|from|out of) (the|their|its|a|my) (drawer|case|pouch), (on|at) (the|my) (nightstand|bedside( table)?|shelf), indoors, unused, untouched
  gave (it|them) (a|an) (\\w+ )?(charge|try|go|chance|rest|wipe), took (it|them) back, took (a chance|delivery|a (look|photo|video|picture))
  双十[一二], 活动, 促销, 抢的, 入手, 下单, 网购, 牌子, 品牌, 正品, 旗舰店, 店[里铺], 评价, 好评, 推荐, 花了, [块元], 便宜, 贵, 值
  取回, 放回, 拿[回出], 取出, 寄[来到], 送[来到的], 开封, 全新, 崭新, 刚刚, 保[修护养]期?, 过保, 无理由, 质保, 闲置, 吃灰, 抽屉里?, 床头柜?, 摆, 桌[上面], 没动
`

/** Everyday activities during which a fault appears. */
const activities = `
  ${PERSON}, teacher, boss, clients?, parents?, grand\\w+, family, gym, work ?outs?, (a|my|morning|evening) (run|jog), station, telly, cuppa, brew, pour(ing)?$, thesis, uni
  健身房?, 散个?步, 做饭, 早[饭餐], 队友, 老师, 领导, 客户, 打(王者|吃鸡|排位), 冲奶粉?, 冲咖啡
  (on|in) (the|a|my) (train|bus|tube|subway|metro|tram|plane|flight|way|sofa|couch|library|lecture|class|lesson|call|walk)
  (my|a|the) (\\w+ )?(walk|journey|trip|shift|break|session|routine|route)s?, walk(s|ed|ing)?(?! (on|over|into|through)), jogging, travell?ing
  wr(ite|iting), coding, brows*, streaming, gam(e|es|ing), chat*, revis*, relax*, podcasts?, audiobooks?, music, albums?, playlists?
  movies?, films?, episodes?, books?, essays?, reports?, documents?, exams?, zoom, teams, youtube, spotify, netflix, conference, conversation
  ma(de|ke|kes|king) (\\w+ )?(cups? of )?(tea|coffee|breakfast)(?! (in|with)), (tap|cold|plain|filtered|fresh) water(?! (on|over|in))
  (at|by|before|after|since|during) (breakfast|lunch|dinner|supper|bed) ?(time)?, (went|go|going) to (bed|sleep|work), (got|came) (home|up), asleep, awake
  putting (it|them) (on|in)$, took (it|them) off, xmas, treat, patch, min(imum)? (line|mark|level), sat down, (picked|pick) (it|them) up, swip*, scroll*, click*, dimm*, adjust*, fasten*, lift*, wore (it|them)(?= (for|once|twice)|$)
  [坐在等]?(地铁|公交|高铁|火车)[上里]?, 走路, 散步, 跑步, 出[门差], 回[家来], 图书馆, 教室, 公司, 单位, 网课, 自习, 复习, 考试, 加班, 办公, 工作
  打?游戏, 追剧, 电[影视], 直播, 播放, 语音, 聊天, 通话, 会议, 码字?, 代码, 文[档件], 论文, 写, 输入, 阅读, 休息, 醒来, 睡前
  想?[泡喝]杯?茶, [烧装加]过?(自来|纯净)水, 烧[开过了]?(?=[一两几半水自]|$), [一两几]壶水, 水位, 倒水, 接水, 轻轻, 调节?, 转了?一?下灯
  孩子(?=写|上|看|学|用|说|要), 我?([爸妈][爸妈]?|老[公婆]|儿子|女儿|室友|家人)(?=用|说|也|买|试), 对[方面], 别人
`

/** What the item does, apart from its symptom. */
const behavior = `
  (show|display|indicat|appear|disappear|vibrat|beep|blink|flash|glow|dimm|stay|last|continu|stop|stopp|register|respond|pause|behav|perform|function|develop|improv|increas|decreas|reach|return|finish|end)(s|d|ed|ing)?(?! (it|them|on|in|under))
  boot(s|ed|ing)? up, booted, beg[ai]n, became, become*, gone, went(?! (in|into|through|under|over|for|down))(?= \\w+$), lit, logo, error, warning, icon, signal, connection, level, percent*
  red, green, blue, white, orange, amber, yellow, black, dark, bright*, loud*, quiet*, low*, high*, max(imum)?, empty, flat, weak*, slow*, worse, better
  noises?, pop, fizz, a (\\w+ )?(bang|puff|whiff), sag(s|ged)?, droop*, beeps?, tone, smell, rest, part, parts, rows?, corner, edge, top, bottom, middle, front, end, inside, outside of, whole, entire*, single
  [红绿蓝白黄黑橙][灯色光屏点], 闪, 灭, 响, 声, 震动, 图标, 画面, 界面, 信号, 电量, 续航, 待机, 满[电格], 百分之, 档位?, 亮度, 色温, 常亮, 锁定
  最[大小高低亮暗], [大小高低慢暗]了?$, [左右][上下]角?, 中间, 旁边$, 附近, 距离, 米, 整个, 其中, 剩下?, 一[串排片圈], 啪的?, 滴的?, 字母, 消息, 提醒
  蒸汽, 弹[开起], 拧到头, 变化, 图片, 见底, 屏幕, 出[现来], 变[得成], 越来越, 慢半拍, 情况, 状[态况], 现象, 效果, 反应, 本身
`

/** Parts and materials that any of the products can have. */
const construction = `
  joints?, seams?, hinges?, stems?, neck, base, rim, surface, plastic, rubber, silicone, metal, body, frame, housing, shell, casing, coating
  panel, cover, grille, magnets?, connectors?, sockets?, slots?, clips?, mount, stand, finish, mechanism, accessor(y|ies), in my hands?$
  外壳, 壳, 塑料, 硅胶套?, 金属, 接缝, 连接处, 根部, 交界处?, 边[缘上角], 涂层, 表面, 面板, 机身, 底[部板座], 顶部, 侧面, 背面, 磁吸, 弹簧, 转轴, 关节, 支架, 卡扣, 螺丝, 配件, 零件, 位置, 地方, 部分
`

/** Rooms and plans that do not expose an item to damage. */
const surroundings = `
  home, house, flat, apartment, dorm*, (staff |office )?kitchen, (living|spare|dining|front|guest) room, lounge, classroom, college, university, school, work, hotel, shops, town, park, supermarket
  desk, table, counter, worktop, business, job, project, deadline, presentation, interview, assignment, coursework, spreadsheet, lectures?, classes, lessons, match(?= online), discord, alarm
  anniversary, wedding, dining, retirement, mother, father, visitors?, guests?, doctor, accountant, student, weekly, monthly, nightly, descal*, set (it|them) up, cooking, dinner, lunch, breakfast
  书房, 卧室, 客厅, 厨房, 寝室, 工位, 学校, 小区, 公园, 超市, 酒店, 遛弯, 逛街, 买菜, 出差, 旅[游行], 放假, 过年, 开学, 考研, 备考, 刷(视频|剧|题|抖音), 画图, 表格, 报[表告], 发票, 客人, 老人, 老伴, 孙[子女], 对象, 男友, 女友, 闺蜜
`

const timing = `
  moment, point, period, stage, occasion*, midnight, noon, tonight, earl(y|ier), late, halfway, mid, eight, nine, eleven, twelve, fifteen, thirty, forty, fifty
  fourth, fifth, dozen, hundred, many, lots, around, approximately, nearly, almost, maybe, probably, day one, usual*, regular*, typical*, ordinar*, light(ly)? use
  immediate*, instant*, eventual*, gradual*, final*, shortly, brief*, constant*, frequent*, occasional*, sometimes, often, rarely, anymore, meanwhile, afterwards?
  january, february, march, april, june, july, august, september, october, november, december, holidays?, till, past, over(?= (the (last|past|weekend)|time))
  [中凌傍][午晨晚], 半夜, 夜里, 夜深人静, 整[晚夜天], 一夜, 周末, 假期, 期间, 当[时天晚], 秒钟?, 一会儿?, 一阵子?, 一段, 时间, 关键时刻, 过程中?, 中途
  起初, 最初, 原[本来先], 后来, 随后, 接着, 然后, 最[后终], 终于, 马上, 立[刻马], 瞬间, 忽然, 逐渐, 慢慢, 渐渐, 偶尔, 频繁, 每[次天回], 从来?, 自从, 至今, 目前, 左右, 大[概约]
`

/** The customer's reaction, and words that connect a narrative. */
const commentary = `
  cheap*, hop(e|ed|ing), wonder*, assum*, suppos*, guess*, believ*, realis*, realiz*, decid*, manag*, figur*, remember*, fe(el|lt)*, heard, saw, seen, worr*, afraid
  enjoy*, lik(ed|ing), gutted, upset, unhappy, fed up, shame, pity, headaches?, migraines?, nuts, mad, crazy, nope, nada, tbh, joy, chance, reason, apparent*
  obvious*, clear(ly)?, certain*, serious*, important, urgent*, impossible, possible, able, unable, unusable, weird*, strange*, odd(ly)?, random*, solid, decent
  (?!violent|force|rough|jel|bel|butterf)\\w\\w\\w+ly, something, else, though, despite, without, whatever, whenever, whichever, however, instead, otherwise, anyway, plus, kind, sort, such, enough, far
  he, she, him, his, her, who, done, doing, going, gave, giv(e|es|en|ing), mak(e|es|ing), made, keeps?, kept, might, must
  明明, 居然, 竟然, 果然, 简直, 几乎, 根本, 完全, 彻底, 特别, 非常, 十分, 比较, 稍微, 明显, 严重, 基本, 其实, 反正, 到底, 究竟, 好像, 似乎, 应该, 可能, 估计
  无论, 不管, 虽然, 即使, 哪怕, 而已, 除了, 为了, 为啥, 咋, 啥, 莫名其妙, 无缘无故, 奇怪, 期待, 希望, 打算, 准备, 需要, 必须, 只[能好], 认为, 记得, 注意到
  照旧, 奈何, [手指]都?麻, 摸, 影响, 体验, 耽误, 难受, 头[疼晕], 心[疼烦累], 崩溃, 尴尬, 生气, 着急, 糟心, 闹心, 恼火, 后悔, 浪费, 白[花买], 坑, 服了, 醉了, 危险, 安全, 舒服, 方便, 对, 行, 算, 像, 却, 他, 她, 们
`

export const ordinaryContextLists = [
  troubleshooting,
  ownership,
  activities,
  behavior,
  construction,
  surroundings,
  timing,
  commentary,
]

/** The lists that name nothing that can have a fault of its own, apart from the parts of any product. */
export const neutralContextLists = [behavior, construction, timing, commentary]
