import type { Route } from "./route.js";

/**
 * The instance with the fewest unanswered attempts from this call, as one balancer in front of all callers would
 * count them; ties are broken at random. The instances are kept sorted by load, at one swap for each change.
 */
export const leastBusy: Route = {
  kind: "least-busy",
  create({ site, service, random }) {
    const { requests } = service.world;
    const load = new Int32Array(service.instanceSlots);
    const position = new Int32Array(service.instanceSlots);
    let sorted = new Int32Array(0);
    /** For each load, how many instances have that much or less. */
    let atMost: number[] = [];

    function sortInstances(): void {
      sorted = Int32Array.from({ length: service.instances }, (_, i) => i).sort((a, b) => load[a] - load[b] || a - b);
      atMost = [];
      for (const [index, instance] of sorted.entries()) {
        position[instance] = index;
        while (atMost.length < load[instance]) atMost.push(index);
      }
      atMost.push(sorted.length);
    }

    function moveTo(instance: number, index: number): void {
      const other = sorted[index];
      sorted[position[instance]] = other;
      position[other] = position[instance];
      sorted[index] = instance;
      position[instance] = index;
    }

    sortInstances();
    service.resized.push(sortInstances);
    site.sent.push((_, request) => {
      const instance = requests.instance[request];
      const before = load[instance]++;
      if (instance >= sorted.length) return;
      if (before + 1 === atMost.length) atMost.push(sorted.length);
      moveTo(instance, --atMost[before]);
    });
    site.settled.push((_, request) => {
      const instance = requests.instance[request];
      const after = --load[instance];
      if (instance < sorted.length) moveTo(instance, atMost[after]++);
    });
    // After a skip it draws again among equals, from a load that rises as more are skipped.
    return (_, skipped) => {
      const level = load[sorted[Math.min(skipped >> 2, sorted.length - 1)]];
      const first = level === 0 ? 0 : atMost[level - 1];
      return sorted[first + ((random() * (atMost[level] - first)) | 0)];
    };
  },
};
