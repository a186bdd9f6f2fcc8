const spanUnits = [[86400, "d"], [3600, "h"], [60, "m"], [1, "s"]];

// As the commands print it: the two largest units.
export function span(length) {
  const seconds = Math.max(Math.round(length), 0);
  const index = spanUnits.findIndex(([size]) => seconds >= size);
  if (index < 0 || index === spanUnits.length - 1) return `${seconds}s`;
  const [[large, symbol], [small, nextSymbol]] = spanUnits.slice(index);
  const rest = Math.floor((seconds % large) / small);
  return `${Math.floor(seconds / large)}${symbol}${rest ? rest + nextSymbol : ""}`;
}

export const secondsOf = (time) => Date.parse(time) / 1000;

// The one form of times, which the API and the commands use too.
export const timeText = (seconds) => new Date(Math.round(seconds) * 1000).toISOString().replace(".000", "");

export const inBytes = (resource) => /(memory|storage)$|^hugepages-/.test(resource);

// The unit in which amounts up to `most` are easiest to read.
export function unitFor(resource, most) {
  const power = inBytes(resource) ? Math.min(Math.max(Math.floor(Math.log2(most || 1) / 10), 0), 5) : 0;
  return {size: 1024 ** power, label: inBytes(resource) ? `${resource}, in ${["bytes", "KiB", "MiB", "GiB", "TiB", "PiB"][power]}` : resource};
}

export const number = (value) => value.toLocaleString("en", {maximumFractionDigits: 2});

// Devices first, since they are what is scarce.
export const byScarcity = (one, other) => Number(other.resource.includes("/")) - Number(one.resource.includes("/"));

export const largest = (values) => values.reduce((most, value) => Math.max(most, value), 0);
