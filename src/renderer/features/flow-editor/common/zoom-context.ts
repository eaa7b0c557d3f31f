import { createContext } from 'react'

/** True while a large graph is zoomed out too far to read. A node is then a rectangle, and renders no body. */
export const ZoomedOutContext = createContext(false)
