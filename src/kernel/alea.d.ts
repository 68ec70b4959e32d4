// The package's main entry loads all seven of its generators, which doubles the time to import it.
declare module "seedrandom/lib/alea.js" {
  export default function alea(seed: string): () => number;
}
