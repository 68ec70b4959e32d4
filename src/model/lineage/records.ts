import { mix } from "../../kernel/random.js";
import { NONE, Rows } from "../../kernel/rows.js";

/** The ledger's records, found by intent, identity and key. A Map would cost more than the rest of an attempt. */
export class Records extends Rows {
  nextOfIntent = new Int32Array(0);
  /** For a key, requests running under it; for an effect, its commits. */
  running = new Int32Array(0);
  rememberedUntilUs = new Float64Array(0);
  private readonly supply = this.newSupply();
  private intent = new Int32Array(0);
  private identity = new Int32Array(0);
  private key = new Int32Array(0);
  private nextInBucket = new Int32Array(0);
  /** Wrapped, since it is no column. Its length is a power of two. */
  private readonly buckets = { first: new Int32Array(1024).fill(NONE) };

  find(intent: number, identity: number, key: number): number {
    let record = this.buckets.first[this.bucketOf(identity, key)];
    for (; record !== NONE; record = this.nextInBucket[record]) {
      if (this.identity[record] === identity && this.key[record] === key && this.intent[record] === intent) break;
    }
    return record;
  }

  add(intent: number, identity: number, key: number, nextOfIntent: number): number {
    if (this.highWater > this.buckets.first.length) this.addBuckets();
    const record = this.supply.open();
    this.intent[record] = intent;
    this.identity[record] = identity;
    this.key[record] = key;
    this.nextOfIntent[record] = nextOfIntent;
    this.running[record] = this.rememberedUntilUs[record] = 0;
    this.link(record);
    return record;
  }

  remove(record: number): void {
    const { nextInBucket } = this;
    const bucket = this.bucketOf(this.identity[record], this.key[record]);
    let before = this.buckets.first[bucket];
    if (before === record) this.buckets.first[bucket] = nextInBucket[record];
    else {
      while (nextInBucket[before] !== record) before = nextInBucket[before];
      nextInBucket[before] = nextInBucket[record];
    }
    this.supply.close(record);
  }

  private bucketOf(identity: number, key: number): number {
    return mix(identity, key) & (this.buckets.first.length - 1);
  }

  private link(record: number): void {
    const bucket = this.bucketOf(this.identity[record], this.key[record]);
    this.nextInBucket[record] = this.buckets.first[bucket];
    this.buckets.first[bucket] = record;
  }

  private addBuckets(): void {
    const old = this.buckets.first;
    this.buckets.first = new Int32Array(old.length * 4).fill(NONE);
    for (let record of old) {
      while (record !== NONE) {
        const following = this.nextInBucket[record];
        this.link(record);
        record = following;
      }
    }
  }
}
