import { defineText } from '../../i18n/i18n'

export const useViewportText = defineText(
  'viewport',
  { zoomIn: 'Zoom in', zoomOut: 'Zoom out' },
  { zoomIn: '放大', zoomOut: '缩小' },
)
