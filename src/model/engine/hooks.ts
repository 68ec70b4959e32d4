/** Features listen to the engine through lists of these. An empty list costs the engine one comparison. */
export type Listener = (first: number, second: number, third: number) => void;

export function notify(listeners: readonly Listener[], first: number, second = 0, third = 0): void {
  for (let i = 0; i < listeners.length; i++) listeners[i](first, second, third);
}

/** A count that is reported under a name. */
export interface Tally {
  readonly name: string;
  count: number;
}

export class Tallies {
  readonly all: Tally[] = [];

  named(name: string): Tally {
    const tally = this.all.find((each) => each.name === name) ?? { name, count: 0 };
    if (!this.all.includes(tally)) this.all.push(tally);
    return tally;
  }
}

/** Holds the helpers that several features share, each made when it is first asked for. */
export class PartOwner {
  private readonly parts = new Map<unknown, unknown>();

  part<Part>(Kind: new (owner: this) => Part): Part {
    if (!this.parts.has(Kind)) this.parts.set(Kind, new Kind(this));
    return this.parts.get(Kind) as Part;
  }
}
