/** Returns the end of `id`, because time-ordered ids and ids with a prefix all start with the same characters. */
export const shortenId = (id: string | undefined): string | undefined => id?.slice(-8)
