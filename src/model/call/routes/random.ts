import type { Route } from "./route.js";

export const randomRoute: Route = {
  kind: "random",
  create:
    ({ service, random }) =>
    () =>
      (random() * service.instances) | 0,
};
