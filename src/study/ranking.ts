/** Lowest first by the first key, with ties settled by the next key, and then by the order given. */
export function rankedBy<Item>(items: readonly Item[], keysOf: (item: Item) => readonly number[]): Item[] {
  return items
    .map((item) => ({ item, keys: keysOf(item) }))
    .sort((a, b) => {
      const first = a.keys.findIndex((key, index) => key !== b.keys[index]);
      return first === -1 ? 0 : a.keys[first] - b.keys[first];
    })
    .map(({ item }) => item);
}
