// Things other than the ordered item that a complaint can be about. See ../text/phrases.ts for the notation.

/** Things that are used with the ordered item, so "it will not pair with my phone" is not about them. */
export const companionItems = `
  (i|smart|cell)?phones?, mobile, android, ipad, tablet, laptops?, mac(book)?, pc, computers?, desktop, monitor, tv
  television, console, xbox, playstation
  router, (usb )?hub, dock, wi ?fi, internet, car, (?<!usb )(wall )?(socket|outlet)s?, power (strip|bank), extension (lead|cord), desk(?! l)(top)?
  table, counter ?top, app
  手机, 电脑, 笔记本, 平板, 显示器, 电视, 路由器, 网络, 插[座排], 插线板, 排插, 充电宝, 桌子, 软件
`

export const unrelatedItems = `
  fridge, refrigerator, freezer, toaster, microwave, oven, stove, cooker, (air )?fryer, blender, mixer, dishwasher
  washer, (hair ?)?dryer, vacuum, hoover
  (washing|coffee|sewing) (machine|maker), air con*, heater, boiler, fan, iron, printer, camera, mouse, soundbar
  (bluetooth|smart) speaker, radio, projector, drone
  toothbrush, shaver, razor, chair, sofa, (?<=(my|the|our) )bed, (?<!(at|to) (my|the|our) )door, doorbell, (street|head|flash)lights?, torch, hearing aid, telly, window, (?<=(the|my|our|hot|cold|kitchen|bathroom) )tap(?! (water|control|gesture|function)), faucet, toilet, roof, pipe, bike, bicycle, scooter
  shoes?, jacket, bag, glasses, mug
  (bulb|light|switch|socket)s? (in|on) (my|the|our) (hall*|kitchen|bathroom|ceiling|porch|garage|shed|garden|landing|stairs|wall|car|living room)
  (ceiling|kitchen|bathroom|hall|porch|street|room|fairy|string|night|christmas) lights?
  from (another|a different) (shop|store|seller|brand), (from|of|for) my other \\w+, (my|the) speakers? (i|we)
  冰箱, 冰柜, 空调, 微波炉, 电磁炉, 烤箱, 电饭[煲锅], 炸锅, 风扇, 电扇, 吹风, 鼠标, (?<!提示|[声噪杂])音[箱响], 相机, 牙刷, 剃须刀, 椅子
  沙发, 马桶, 水[管龙], 门锁, [汽行动]车, 鞋, 衣服, 眼镜, 杯子
  (洗衣|洗碗|烘干|饮水|咖啡|豆浆|榨汁|破壁|面包|油烟|打印|扫地|游戏|无人|收音)机, (热水|吸尘|加湿|净化|净水|取暖|遥控)器
  投影仪, 吸顶灯, 吊灯, (卫生间|厕所|厨房|客厅|卧室|楼道|走廊|阳台|房间|车|路)的?(声控|感应|顶|大)?灯
  hers, theirs
  # The shop's own services, and the packaging
  (?<!(from|on) (your|the) )(web ?)?(site|page), (?<!bluetooth )link, checkout, login, password, coupon, code, form, chat, (?<!(writing|typing) (an? )?)email
  (?<!(step|sleep|gps|rate) )tracking, payment, system
  (?<!(of|from|in|opened) the |fuse |charging |little )(box|packag(e|ing)|parcel|carton|wrapping), 网[站页], 小程序, (?<![动滚滑])页面, 链接, 优惠券, 物流, 快递
  (customer )?service(?= is), depot, warehouse, shipment, 客服(?=一直|都|也|没|不), 待发货, 订单(?=一直|状态)
  外?包装, [外纸]箱, 箱子
`

/** Qualifiers that make a product name mean another unit, as in "my old keyboard". */
export const otherUnitQualifiers = `
  old, previous, last, former, spare, another, other(?! (one|side|ear*|bud|key|keys))
  (friend|neighbou?r|colleague|coworker|roommate|brother|sister)'?s
  (laptop|computer)'?s( built in)?, built in
  我(爸|妈|哥|姐|弟|妹)爸?妈?的, (公司|单位|办公室|酒店)(的|那[个把台])(?=水壶|台灯|键盘|旧), (别的|其他)(店|地方|平台|牌子)买?的
  旧的?, 老的, (以前|之前|原来|上次|去年)买?(的|那[个副把台只盏款]), 上一[个副把台], 另一[副把台盏]
  (朋友|同事|室友|邻居|别人|别家|别处)家?买?的
`

/** The unit that was just bought, as opposed to an older one. */
export const newUnitPhrases = `(the|this|your) new (ones?|pair), this one, these ones, yours, 新的, 新买的, 你们家?的, 这[个副把台款盏]`

/** These follow a product name and make it mean another unit, as in "the kettle at the office", or a part of another item. */
export const otherUnitSuffixes = `
  (at|in) (the|my|our) (hotel|(mum|mom|dad|parents?|friend)'?s?), at (work|(the|my|our) office)
  (\\w+ )?(on|of|in) (my|the|our) (laptop|macbook|computer|pc|(i|smart)?phone|tablet|ipad|tv|car)(?= (is|are|was|were|has|have|does|do|will|stopped|broke))
  (that )?(i |we )?(bought|got) (elsewhere|somewhere else|years ago|(from|at) (?!you|your|this|the (start|end|weekend))\\w+)
`
