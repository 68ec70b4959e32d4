/** Keys and list indexes that lead to a place in a scenario. */
export type Path = readonly (string | number)[];

/** Something wrong or doubtful at one place in a scenario. The loader turns the path into a file and line. */
export interface Problem {
  readonly path: Path;
  readonly message: string;
}

/** A run cannot go on: it reached a stated limit, or a plug-in broke its contract. The user's to mend, not a bug. */
export class RunRefused extends Error implements Problem {
  readonly path: Path;

  constructor(path: Path, message: string) {
    super(message);
    this.name = "RunRefused";
    this.path = path;
  }
}
