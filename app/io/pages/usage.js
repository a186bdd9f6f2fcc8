const fields = byId("choice").elements;
// The choice lives in the address, so that a view can be linked to.
const chosen = () => ({from: "", to: "", by: "queue", ...Object.fromEntries(new URLSearchParams(location.hash.slice(1)))});
const inBytes = (resource) => /(memory|storage)$|^hugepages-/.test(resource);
const scaled = (resource, value) => (inBytes(resource) ? value / 2 ** 30 : value);
const hours = (resource, value) => scaled(resource, value).toLocaleString("en", {maximumFractionDigits: 2}) + (inBytes(resource) ? "Gi" : "");
let latestRequest = 0;

const chart = new Chart(byId("days"), {
  type: "bar",
  data: {labels: [], datasets: []},
  options: {scales: {x: {stacked: true}, y: {stacked: true, min: 0, title: {display: true}}}},
});

function daysBetween(from, to) {
  const days = [];
  const last = Date.parse(to);
  for (let time = Math.max(Date.parse(from), last - 430 * 864e5); time <= last; time += 864e5) days.push(new Date(time).toISOString().slice(0, 10));
  return days;
}

// The largest get a colour each, and the rest share one.
function plotDays(daily, totals, by, resource) {
  const largest = totals.slice(0, palette.length).map((row) => row[by]);
  const days = daysBetween(daily.from, daily.to);
  const series = [...largest.map((label, index) => ({label, backgroundColor: palette[index]})), {label: "all others", backgroundColor: "#aab4c0"}]
    .slice(0, totals.length).map((each) => ({...each, data: days.map(() => 0)}));
  for (const row of daily.rows.filter((each) => each.resource === resource))
    series.at(largest.indexOf(row[by])).data[days.indexOf(row.day)] += scaled(resource, row.hours);
  chart.data = {labels: days, datasets: series};
  chart.options.scales.y.title.text = `${inBytes(resource) ? "GiB-" : ""}hours of ${resource}`;
  chart.update();
}

function showTotals(totals, by, warnings) {
  const priced = totals.some((row) => "cost" in row);
  const rows = totals.map((row) => [row[by], ...[row.hours, row.borrowedHours, row.lostHours].map((value) => hours(row.resource, value)),
                                    ...(priced ? [row.cost?.toFixed(2) ?? ""] : [])]);
  show("totals", rows.length ? table([fields.by.selectedOptions[0].text, "Hours", "Borrowed", "Lost to eviction", ...(priced ? ["Cost"] : [])], rows) : "Nothing was used.",
       ...warnings.map((text) => element("p", {className: "warm"}, text)));
}

function showBudgets(budgets) {
  const rows = budgets.map(({name, resource, hours: limit, spent, committed, until}) => [
    name, resource,
    element("span", {}, element("meter", {max: limit || 1, high: 0.8 * limit, value: limit ? spent : 1}), `${hours(resource, spent)} of ${hours(resource, limit)}`),
    hours(resource, committed), until]);
  show("budgets", rows.length ? table(["Name", "Resource", "Hours spent", "Committed", "Until"], rows) : "There are none.");
}

async function refresh() {
  const request = ++latestRequest;
  const {from, to, by, resource: wanted} = chosen();
  const [daily, whole, budgets] = await Promise.all([read("usage", {from, to, by: `${by},day`}), read("usage", {from, to, by}), read("budgets", {})]);
  if (request !== latestRequest) return;
  const resources = [...new Set([...whole.rows.map((row) => row.resource), ...(wanted ? [wanted] : [])])].sort();
  const resource = wanted || (resources.find((name) => name.includes("/")) ?? resources[0] ?? "");
  fields.resource.replaceChildren(...resources.map((name) => element("option", {}, name)));
  for (const [name, value] of Object.entries({from: whole.from, to: whole.to, by, resource})) {
    if (fields[name] !== document.activeElement || name === "resource") fields[name].value = value;
  }
  const totals = whole.rows.filter((row) => row.resource === resource).sort((one, other) => other.hours - one.hours);
  plotDays(daily, totals, by, resource);
  showTotals(totals, by, whole.warnings ?? []);
  showBudgets(budgets);
}

byId("choice").onchange = ({target}) => {
  location.hash = new URLSearchParams({...chosen(), [target.name]: target.value});
};
window.onhashchange = () => attempt(refresh);
attempt(refresh);
setInterval(() => document.hidden || attempt(refresh), 60_000);
