export const sum = (values) => values.reduce((total, value) => total + value, 0);
export const mean = (values) => sum(values) / values.length;

export function standardDeviation(values) {
  const centre = mean(values);
  return Math.sqrt(sum(values.map((value) => (value - centre) ** 2)) / (values.length - 1));
}

export const standardError = (values) => standardDeviation(values) / Math.sqrt(values.length);

/** The differences between neighbours. */
export const gapsOf = (values) => values.slice(1).map((value, index) => value - values[index]);

export const times = (count, make) => Array.from({ length: count }, (_, index) => make(index));
