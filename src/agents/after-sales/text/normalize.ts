import { correctSpelling } from './spelling'

/** Converts full-width letters, digits and curly apostrophes to ASCII, and removes invisible format characters. */
export const normalizeCharacters = (text: string): string =>
  text
    .normalize('NFKC')
    .replace(/\p{Cf}/gu, '')
    .replaceAll('’', "'")

/** The Traditional Chinese forms of the characters that the vocabulary uses most. */
const TRADITIONAL_PAIRS = `訂订 單单 號号 壞坏 沒没 聲声 換换 貨货 問问 題题 質质 電电 無无 響响 連连 開开 機机 聽听 雜杂 斷断
歡欢 買买 錯错 邊边 燈灯 檯台 臺台 鍵键 盤盘 錶表 壺壶 熱热 閃闪 爍烁 螢荧 觸触 靈灵 應应 動动 關关 調调 轉转 鬆松 脫脱 燒烧
燙烫 煙烟 滲渗 銹锈 鏽锈 蓋盖 線线 藍蓝 對对 進进 過过 還还 這这 個个 嗎吗 會会 後后 萬万 貓猫 壓压 遞递 發发 簽签 裝装 顏颜
謝谢 銷销 請请 腦脑 視视 舊旧 來来 時时 點点 帶带 軸轴 倉仓 續续 麥麦 風风 錢钱 維维 麼么 為为 當当 啟启 顯显 損损 幾几`
const simplifiedByTraditional = new Map(TRADITIONAL_PAIRS.split(/\s/).map((pair) => [pair[0], pair[1]]))

/** Also converts dashes to hyphens, and Traditional Chinese characters to Simplified. */
export const normalizeText = (text: string): string =>
  normalizeCharacters(text)
    .replace(/[‐-―]/g, '-')
    .replace(/\p{Script=Han}/gu, (character) => simplifiedByTraditional.get(character) ?? character)
    .trim()

/** Returns `text` in lower case with its contractions expanded, so that the vocabulary needs one form of each phrase. */
export const normalizeWords = (text: string): string =>
  correctSpelling(normalizeText(text).toLowerCase())
    .replace(/\b(?:can'?t|cannot)\b/g, 'can not')
    .replace(/\bwon'?t\b/g, 'will not')
    .replace(/\b(?:dosen'?t|doesent|dosn'?t|doest|dnt|ain'?t)\b/g, 'does not')
    .replace(/\b(do|does|did|is|are|was|were|has|have|had|could|would|should)n'?t\b/g, '$1 not')
    .replace(
      /\b(it|that|there|what|where|nothing|everything|mine)'s\b|\b(it|that|there|what)s\b(?! (?:own|charge|position|angle|connection|base|case|box|first|place)\b)/g,
      '$1$2 is',
    )
    .replace(/\b(?:cuz|coz|bc)\b/g, 'because')
    .replace(/\bevery ?time\b/g, 'every time')
    .replace(/\bi'?m\b/g, 'i am')
    .replace(/'re\b|(?<=\bthey)re\b/g, ' are')
    .replace(/'ve\b|(?<=\b(?:i|we|they))ve\b/g, ' have')
    .replace(/'d\b/g, ' would')
    .replace(/'ll\b/g, ' will')
    .replace(/(?<=[a-z]{2})-(?=[a-z])/g, ' ')
    .replace(/[^\S\n]+/g, ' ')
