import { errorStatus } from "../../fields/status.js";
import { NO_ANSWER } from "../engine/outcome.js";
import { defineFault, hooking, last, lasting } from "./fault.js";

/** The work is done, and committed, but the caller does not learn of it. */
export const lostReplies = defineFault({
  kind: "lost-replies",
  options: (f) => ({
    ...lasting,
    rate: f.defaulted(f.share, "100%", "The share of replies that are lost."),
    status: f.optional(errorStatus, "What the caller gets in their place; nothing if left out."),
  }),
  create({ rate, status = NO_ANSWER }, { service, path, instances }) {
    const random = service.world.random(path);
    return hooking(
      last(service.replyFilters, (outcome, i) =>
        i < instances && outcome !== NO_ANSWER && random() < rate ? status : outcome,
      ),
    );
  },
});
