import { defineText } from '../../i18n/i18n'

export const useAfterSalesText = defineText(
  'after-sales-settings',
  {
    afterSalesOrdersFile: 'After-sales orders',
    afterSalesOrdersFileHint: 'A CSV or JSON file with the columns “order id”, “product” and “delivery date”.',
    afterSalesPolicyFile: 'After-sales policy',
    afterSalesPolicyFileHint: 'A JSON file with “exchangeDays” and the “text” that the agent quotes.',
    builtIn: 'The built-in sample',
    saveSamples: 'Start from the sample files…',
    samplesSaved: 'The files are written. Save these settings to use them; your edits to them apply at once.',
  },
  {
    afterSalesOrdersFile: '售后订单',
    afterSalesOrdersFileHint: 'CSV 或 JSON 文件，包含“订单号”“商品”和“签收日期”三列。',
    afterSalesPolicyFile: '售后政策',
    afterSalesPolicyFileHint: 'JSON 文件，包含换货天数“exchangeDays”和智能体引用的正文“text”。',
    builtIn: '内置示例',
    saveSamples: '从示例文件开始…',
    samplesSaved: '文件已写入。保存设置即可使用；之后对文件的修改会立即生效。',
  },
)
