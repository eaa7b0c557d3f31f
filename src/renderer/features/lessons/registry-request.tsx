import { Send } from 'lucide-react'
import type { ReactNode } from 'react'
import type { HeaderList } from '../../../core/protocol/http'
import { Button } from '../../components'
import { useHostStore } from '../../host-client/host'
import { createTrace, releaseTrace } from '../../host-client/trace-cache'
import { getCurrentLocale } from '../../i18n/i18n'
import { showTrace } from '../../state/workspace/active-view'
import { useLessonText } from './messages'

function requestAgentList(url: string): void {
  const transport = createTrace('check', `GET ${new URL(url).pathname}`)
  showTrace(transport.trace)
  const headers: HeaderList = [
    ['Accept', 'application/json'],
    ['Accept-Language', getCurrentLocale()],
  ]
  transport.open({ protocol: 'http', to: 'registry', method: 'GET', url, headers })
  releaseTrace(transport.trace)
}

/** Shows the request for Baton's list of its hosted agents, with a button that sends it. */
export function RegistryRequest(): ReactNode {
  const t = useLessonText()
  const url = useHostStore(({ agentListUrl }) => agentListUrl)
  if (!url) return null
  return (
    <>
      <pre className="lesson-request">GET {new URL(url).pathname}</pre>
      <Button icon={Send} onClick={() => requestAgentList(url)}>
        {t('post')}
      </Button>
    </>
  )
}
