// biome-ignore-all lint/correctness/noUnusedVariables: the scripts that follow this one use them.

// Users' text only ever becomes a text node.
function element(tag, properties, ...children) {
  const made = Object.assign(document.createElement(tag), properties);
  made.append(...children.filter((child) => child !== null && child !== undefined));
  return made;
}

function table(headings, rows) {
  const row = (tag, cells) => element("tr", {className: cells.className ?? ""}, ...cells.map((cell) => element(tag, {}, cell)));
  return element("table", {}, row("th", headings), ...rows.map((cells) => row("td", cells)));
}

function span(seconds) {
  if (seconds === null) return "-";
  const [size, unit] = [[86400, "d"], [3600, "h"], [60, "m"]].find(([each]) => seconds >= 2 * each) ?? [1, "s"];
  return `${Number((seconds / size).toFixed(1))}${unit}`;
}

function amount(value) {
  return new Intl.NumberFormat("en", {notation: "compact", maximumFractionDigits: 1}).format(value);
}

const palette = ["#2563c9", "#d97a1a", "#2e9e6b", "#b8449b", "#6b5fd3", "#8a6d3b"];
Chart.defaults.animation = false;
Chart.defaults.maintainAspectRatio = false;
Chart.defaults.elements.point.radius = 0;
Chart.defaults.elements.line.borderWidth = 1.5;
Chart.defaults.plugins.legend.labels.boxWidth = 12;
