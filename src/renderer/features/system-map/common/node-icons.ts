import { Bot, Globe, Search, Sparkles, User, Wrench, type LucideIcon } from 'lucide-react'
import type { MapNodeKind } from '../../../../core/trace/system-map/system-graph'

export const nodeIcons: Record<MapNodeKind, LucideIcon> = {
  caller: User,
  a2a: Bot,
  model: Sparkles,
  mcp: Wrench,
  search: Search,
  http: Globe,
}
