// The word lists with which terms.ts normalizes a text.

const splitWords = (text: string): string[] => text.trim().split(/\s+/)

/** Function words, and words that phrase a request without naming its subject. */
export const stopWords = new Set(
  splitWords(`a about actually after again against all also am an and another any anyone anything are aren as at be
  because been before behind being best better between both but by came can cannot come could d did didn do does doesn doing
  don done during each else enough even ever every exactly few for from get gets getting give goes going good got had happen happens
  has hasn have having he help her here his how i if in instead into is isn it its just kind know let like ll look looks
  m made make many may me mean means might more most much must my need needs new no not now of on one only or other our
  out over own please put re really s same she should so some someone something still such sure t take than that the
  their them then there these they thing things this those through to too two under up us use used uses using ve versus
  very via vs want was way ways we were what whats when where whether which while who whose why will with without won
  work working works would yet you your
  article basics beginner beginners blog brief briefing compare compared comparison describe draft eli5 essay example
  examples explain explained explainer guide intro introduce introduction overview paragraph post practice practices
  hood stuff several quick report research short show simple simply summarise summarize summary tell tips tutorial understand write
  的 了 吗 呢 吧 啊 呀 是 在 和 与 及 或 从 到 对 把 被 给 为 有 个 一 中 里 上 下 么 请 我 你 它 这 那 该 要 会 能 用 写 做 都 也 就
  不 篇 份 地 得 跟 让 再 又 还 才 想 没 谁 哪 啥 咋 几 种 些 讲 说 来 去 后 前 时 过 着 很 太 好 等 样 长 帮 搭
  什么 如何 怎么 怎样 怎么样 怎么办 为什么 为何 哪些 哪个 哪里 哪几 几种 是否 一个 一下 一篇 一份 一段 我们 它们 这个 那个 可以 应该
  需要 关于 之间 以及 介绍 解释 说明 请问 告诉 帮我 帮忙 研究 调研 总结 简要 简单 简报 报告 时候 进行 使用 工作 有什么 是什么 中的 到底
  分别 文章 博客 科普 是啥 干嘛 干什么 什麼 写一 还是 现在 以后 之后 之前 已经 如果 但是 没有 有没有 能不能 是不是 不是 不想 不能 我想
  我的 自己 别人 对比 比较 原理 实践 最佳 方案 教程 指南 入门 概述 分享 讲讲 聊聊 意思 东西 一般 通常 具体 主要 常见 注意 实现 保证
  支持 关系 三者 两者 二者 两个 一起 一样 不同 的是 都有 还有 才能 用来 写的 知道 了解 新人 新手 大白话 通俗 多个 完了 回 事 互相 相互 解决`),
)

/** Nearly every built-in note is about these, so they identify the domain of a topic but not its subject. */
export const domainWords = 'a2a agent ai protocol 智能体 协议'

/** These are subjects, but they also show that a topic is about agents. */
export const domainSubjectWords =
  'task artifact mcp rag llm adk ap2 langgraph crewai nacos grpc sse webhook opentelemetry 任务 大模型 流式'

/** The built-in notes mention these, but a topic that has only such words is about something else: "History of Google". */
export const generalWords = `google microsoft alibaba amazon ibm linux python java javascript company history origin timeline
  谷歌 微软 阿里 公司 历史 起源 由来 发展`

/** Maps a common spelling to the one that the built-in notes use. */
export const synonyms: Record<string, string> = {
  agentcard: 'agent card',
  agent2agent: 'a2a',
  'agent-to-agent': 'a2a',
  'agent to agent': 'a2a',
  // The Porter stemmer gives these two words different stems.
  discovery: 'discover',
  // As two words, these would match the note on deployment.
  'production ready': 'mature',
  'production-ready': 'mature',
  'ready for production': 'mature',
  生产可用: '成熟',
  用于生产环境: '成熟',
  用于生产: '成熟',
  // As two words, this would match "real estate".
  'real time': 'realtime',
  'real-time': 'realtime',
  '.net': ' dotnet',
  'c#': 'dotnet',
  'who is behind': 'create',
  'who controls': 'govern',
  'in charge of': 'govern',
  'these days': '',
  nowadays: '',
  一页纸: '',
  'come out': 'release',
  'came out': 'release',
  智能体卡片: ' agent card ',
  名片: ' card ',
  解决什么问题: '作用',
  状态机: '生命周期',
  協議: '协议',
  人工智能: ' ai ',
}

/** Technical terms that ICU's dictionary lacks, and would split differently in different sentences. */
export const chineseCompounds =
  splitWords(`智能体 大模型 大白话 客户端 服务端 提示词 知识库 上下文 工作流 中间件 微服务 结构化
  持久化 多模态 高可用 可观测 互操作 长连接 错误码 状态码 流式 轮询 鉴权 验签 限流 网关 回调 重连 重试 幂等 链路 租户 推送 客服 电商 工单
  售后 终态 分页 异步 调用 调试 报错 多轮 追问 超时 扩容 缓存 开源 谷歌 监控 绑定 端点 字段 前端 审批 编排 成熟`)
