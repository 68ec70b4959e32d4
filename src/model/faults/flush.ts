import { Cache } from "../service/cache.js";
import { defineFault } from "./fault.js";

export const flush = defineFault({
  kind: "flush",
  options: (f) => ({ share: f.defaulted(f.positiveShare, "100%", "The share of the cache's entries that is lost.") }),
  create: ({ share }, { service }) => ({ begin: () => service.part(Cache).flush(share) }),
});
