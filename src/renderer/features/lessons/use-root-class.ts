import { useLayoutEffect } from 'react'

/** Several mounted components can ask for the same class. */
const referenceCounts = new Map<string, number>()

function changeReferenceCount(className: string, change: 1 | -1): void {
  const count = (referenceCounts.get(className) ?? 0) + change
  referenceCounts.set(className, count)
  document.documentElement.classList.toggle(className, count > 0)
}

/**
 * Gives the root element `className` while `isActive`, so that a lesson can style other panels. With `:has()` on a
 * common ancestor, Chromium would restyle hundreds of elements whenever any element is added to the window.
 */
export function useRootClass(className: string, isActive = true): void {
  useLayoutEffect(() => {
    if (!isActive) return
    changeReferenceCount(className, 1)
    return () => changeReferenceCount(className, -1)
  }, [className, isActive])
}
