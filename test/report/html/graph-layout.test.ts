import fc from "fast-check";
import { expect, test } from "vitest";
import { layOutGraph } from "../../../src/report/html/graph-layout.js";

const heights = { node: 50, label: 20, wire: 10 };
const link = fc
  .tuple(fc.nat(8), fc.integer({ min: 1, max: 4 }))
  .map(([from, hop]) => ({ from: `${from}`, to: `${from + hop}` }));

test("calls run left to right, and no node, label or wire covers another", () => {
  fc.assert(
    fc.property(fc.array(link, { minLength: 1, maxLength: 24 }), (links) => {
      const { nodes, routes, height } = layOutGraph(links, heights);
      const boxes = [...nodes.values()].map((place) => ({ ...place, size: heights.node }));
      for (const [index, { from, to }] of links.entries()) {
        const columns = [nodes.get(from), ...routes[index], nodes.get(to)].map(({ column }) => column);
        expect(columns).toEqual(columns.map((_, step) => columns[0] + step));
        boxes.push(
          ...routes[index].map((place, step, all) => ({
            ...place,
            size: step === all.length - 1 ? heights.label : heights.wire,
          })),
        );
      }
      const outside = boxes.filter(({ y, size }) => y - size / 2 < -1e-6 || y + size / 2 > height + 1e-6);
      const covered = boxes.filter((a) =>
        boxes.some((b) => a !== b && a.column === b.column && Math.abs(a.y - b.y) < (a.size + b.size) / 2 - 1e-6),
      );
      expect([...outside, ...covered]).toEqual([]);
    }),
    { seed: 1 },
  );
});
