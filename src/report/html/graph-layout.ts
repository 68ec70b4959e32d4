/** A call from one node to another, by their keys. The calls form no cycle. */
export interface Link {
  readonly from: string;
  readonly to: string;
}

export interface Place {
  /** Nodes are in the even columns. */
  readonly column: number;
  /** Of its centre, from the top of the drawing. */
  y: number;
}

export interface GraphLayout {
  readonly nodes: ReadonlyMap<string, Place>;
  /** For each link, a place in every column that it crosses. Its label goes in the last. */
  readonly routes: readonly (readonly Place[])[];
  readonly columns: number;
  readonly height: number;
}

interface Slot extends Place {
  readonly height: number;
  readonly before: Slot[];
  readonly after: Slot[];
}

const SWEEPS = 4;

/**
 * Lays calls out from left to right, in layers. A link has a slot of its own in every column that it crosses, so no
 * label covers another and no link runs through a node.
 */
export function layOutGraph(
  links: readonly Link[],
  heights: { node: number; label: number; wire: number },
): GraphLayout {
  const columns: Slot[][] = [];
  const addSlot = (column: number, height: number): Slot => {
    const slot = { column, height, y: 0, before: [], after: [] };
    columns[column] = [...(columns[column] ?? []), slot];
    return slot;
  };
  const nodes = new Map<string, Slot>();
  const nodeAt = (key: string): Slot => {
    if (!nodes.has(key)) {
      const callers = links.filter(({ to }) => to === key).map(({ from }) => nodeAt(from).column + 2);
      nodes.set(key, addSlot(Math.max(0, ...callers), heights.node));
    }
    return nodes.get(key) as Slot;
  };
  const routes = links.map((link) => {
    const [from, to] = [nodeAt(link.from), nodeAt(link.to)];
    const route = Array.from({ length: to.column - from.column - 1 }, (_, index) => {
      const column = from.column + 1 + index;
      return addSlot(column, column === to.column - 1 ? heights.label : heights.wire);
    });
    const chain = [from, ...route, to];
    for (const [index, slot] of chain.slice(1).entries()) {
      slot.before.push(chain[index]);
      chain[index].after.push(slot);
    }
    return route;
  });

  for (const column of columns) align(column, () => []);
  for (let sweep = 0; sweep < SWEEPS; sweep++) {
    for (const column of columns) align(column, ({ before }) => before);
    for (const column of columns.toReversed()) align(column, ({ after }) => after);
  }
  // Labels end up level with their targets.
  for (const [index, column] of columns.entries()) {
    if (index % 2 === 1) align(column, ({ after }) => after);
  }
  const slots = columns.flat();
  const top = Math.min(...slots.map(({ y, height }) => y - height / 2));
  for (const slot of slots) slot.y -= top;
  return { nodes, routes, columns: columns.length, height: Math.max(...slots.map(({ y, height }) => y + height / 2)) };
}

/** Moves each slot as near to the mean of its neighbours as the others in its column allow. */
function align(column: Slot[], neighboursOf: (slot: Slot) => readonly Slot[]): void {
  for (const slot of column) {
    const neighbours = neighboursOf(slot);
    if (neighbours.length > 0) slot.y = neighbours.reduce((total, { y }) => total + y, 0) / neighbours.length;
  }
  column.sort((a, b) => a.y - b.y);
  // Slots that would overlap join into a block, which sits where its members want it on average.
  const blocks: { slots: Slot[]; top: number; height: number }[] = [];
  for (const slot of column) {
    let block = { slots: [slot], top: slot.y - slot.height / 2, height: slot.height };
    for (let above = blocks.at(-1); above && above.top + above.height > block.top; above = blocks.at(-1)) {
      blocks.pop();
      const slots = [...above.slots, ...block.slots];
      const top = (above.top * above.slots.length + (block.top - above.height) * block.slots.length) / slots.length;
      block = { slots, top, height: above.height + block.height };
    }
    blocks.push(block);
  }
  for (let { slots, top } of blocks) {
    for (const slot of slots) {
      slot.y = top + slot.height / 2;
      top += slot.height;
    }
  }
}
