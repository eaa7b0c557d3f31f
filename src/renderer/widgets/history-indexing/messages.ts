import { defineText } from '../../i18n/i18n'

export const useIndexingText = defineText(
  'historyIndexing',
  {
    indexing_one: 'Indexing {{count, number}} trace…',
    indexing_other: 'Indexing {{count, number}} traces…',
    cancel: 'Cancel',
    unindexed_one: 'Indexing was canceled, so {{count, number}} trace was not searched.',
    unindexed_other: 'Indexing was canceled, so {{count, number}} traces were not searched.',
    searchAll: 'Search all traces',
  },
  {
    indexing_other: '正在索引 {{count, number}} 条追踪…',
    cancel: '取消',
    unindexed_other: '索引已取消，还有 {{count, number}} 条追踪未搜索。',
    searchAll: '搜索全部追踪',
  },
)
