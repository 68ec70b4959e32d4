export const EXIT_DONE = 0;
export const EXIT_CHECK_FAILED = 1;
export const EXIT_BAD_INPUT = 2;
export const EXIT_BUG = 3;
/** What a shell reports for SIGINT. */
export const EXIT_INTERRUPTED = 130;
