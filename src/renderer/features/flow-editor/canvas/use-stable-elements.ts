// React Flow renders an element again when its object is replaced, so an unchanged element keeps its object.
import { useState } from 'react'

type GraphElement = { id: string; data?: Record<string, unknown> }

/** zustand's `shallow` copies both objects into maps, which is too slow for every element in every frame of a drag. */
function hasSameFields(first: object = {}, second: object = {}, ignoredKey?: string): boolean {
  const keys = Object.keys(first)
  if (keys.length !== Object.keys(second).length) return false
  const hasSameValue = (key: string): boolean => key in second && Reflect.get(first, key) === Reflect.get(second, key)
  return keys.every((key) => key === ignoredKey || hasSameValue(key))
}

const isSameElement = (first: GraphElement, second: GraphElement): boolean =>
  hasSameFields(first, second, 'data') && hasSameFields(first.data, second.data)

/** Returns a function that replaces each element with the equal element of its previous call, if there is one. */
export function useStableElements<Element extends GraphElement>(): (elements: Element[]) => Element[] {
  const [stabilizeElements] = useState(() => {
    let cache = new Map<string, Element>()
    const stabilizeElement = (next: Element): [string, Element] => {
      const previous = cache.get(next.id)
      return [next.id, previous && isSameElement(previous, next) ? previous : next]
    }
    return (elements: Element[]) => {
      cache = new Map(elements.map(stabilizeElement))
      return [...cache.values()]
    }
  })
  return stabilizeElements
}
