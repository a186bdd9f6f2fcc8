// The choice lives in the address, so that a view can be linked to.
const chosen = () => new URLSearchParams(location.hash.slice(1));
const link = (text, choice) => element("a", {href: `#${new URLSearchParams(choice)}`}, text);
const opened = Date.now();
let offset = 0;
let pageSize = 0;
let firstQueue = "";

const chart = new Chart(byId("use"), {
  type: "line",
  data: {datasets: []},
  options: {
    scales: {
      x: {type: "linear", min: 0, ticks: {callback: span}},
      y: {min: 0, suggestedMax: 100, ticks: {callback: (value) => `${value}%`}},
    },
  },
});

const queueName = () => chosen().get("queue") ?? firstQueue;

function usageOf(slot) {
  return element("div", {}, element("meter", {value: slot.share ?? 0}), `${slot.used} of ${slot.quota} `,
                 element("span", {className: "faint"}, `${slot.resource} in ${slot.flavor} `),
                 slot.borrowed === "0" ? null : element("span", {className: "warm"}, `borrows ${slot.borrowed}`));
}

function plotUse(branch) {
  if (chart.queue !== branch?.name) chart.data.datasets = [];
  chart.queue = branch?.name;
  for (const [index, slot] of (branch?.resources ?? []).entries()) {
    const colour = palette[index % palette.length];
    chart.data.datasets[index] ??= {data: [], stepped: true, borderColor: colour, backgroundColor: colour};
    const series = Object.assign(chart.data.datasets[index], {label: `${slot.resource} in ${slot.flavor}`});
    series.data = [...series.data.slice(-1800), {x: (Date.now() - opened) / 1000, y: 100 * slot.share}];
  }
  chart.update();
}

async function showTree() {
  const branches = await read("tree", {});
  const queues = branches.filter((branch) => branch.kind === "ClusterQueue");
  firstQueue = queues[0]?.name ?? "";
  const rows = branches.map((branch) => {
    const isQueue = branch.kind === "ClusterQueue";
    const name = isQueue ? link(branch.name, {queue: branch.name}) : element("b", {}, branch.name);
    const cells = [element("span", {}, "\u2003".repeat(branch.depth), name), branch.waiting, branch.running,
                   element("div", {}, ...branch.resources.map(usageOf), element("div", {className: "warm"}, branch.closed))];
    return Object.assign(cells, {className: isQueue && branch.name === queueName() ? "chosen" : ""});
  });
  show("tree", table(["Name", "Waiting", "Running", "Quota"], rows), element("p", {}, link("Workloads in no queue", {queue: ""})));
  plotUse(queues.find((branch) => branch.name === queueName()));
}

async function showLine() {
  const query = () => ({queue: queueName(), offset, search: byId("search").value, state: byId("phase").value});
  const asked = query();
  const page = await read("workloads", asked);
  if (JSON.stringify(asked) !== JSON.stringify(query())) return;
  pageSize = page.pageSize;
  byId("queue").textContent = asked.queue ? `Workloads in ${asked.queue}` : "Workloads in no queue";
  byId("range").textContent = page.rows.length ? `${offset + 1} to ${offset + page.rows.length} of ${page.total}` : "none";
  byId("earlier").disabled = offset === 0;
  byId("later").disabled = offset + pageSize >= page.total;
  show("line", table(["Place", "Job", "State", "Priority", "Why"], page.rows.map((row) => Object.assign(
    [row.position, link(row.title, {queue: asked.queue, namespace: row.namespace, name: row.name}), row.state, row.priority,
     element("span", {className: "clipped faint", title: row.reason}, row.reason)],
    {className: row.name === chosen().get("name") && row.namespace === chosen().get("namespace") ? "chosen" : ""}))));
}

async function showWorkload() {
  const asked = location.hash;
  if (!chosen().has("name")) return show("workload", element("p", {className: "faint"}, "Choose a job to see why it waits."));
  try {
    const {text, history} = await read("workload", chosen());
    if (asked !== location.hash) return;
    show("workload",
         ...text.flatMap(({heading, lines}, index) => [element(index ? "h3" : "h2", {}, heading), ...lines.map((line) => element("p", {}, line))]),
         element("h3", {}, "History"),
         table(["When", "What", ""], history.map(({time, what, message}) => [new Date(time).toLocaleString(), what, element("p", {}, message)])));
  } catch (error) {
    if (error.code === 404) show("workload", element("p", {}, error.message));
    else if (error.code !== 429) throw error;
  }
}

async function showShadow() {
  const {safe, verdict, differences} = await read("shadow", {});
  const rows = differences.map((each) => [
    new Date(each.since).toLocaleString(),
    element("span", {className: each.lasting ? "warm" : "faint"}, each.lasting ? "lasting" : "timing"),
    each.kind.replace("_", " "), each.subject, element("p", {}, each.message)]);
  show("differences", rows.length ? table(["Since", "Duration", "Kind", "Object", "Difference"], rows) : null);
  show("verdict", element("p", {className: safe === false ? "warm" : ""}, element("b", {}, verdict)));
  byId("shadow").hidden = false;
}

// A slow answer is asked for less often, so that an open page costs the server little.
async function repeat(...steps) {
  const began = Date.now();
  if (!document.hidden) await attempt(...steps);
  setTimeout(() => repeat(...steps), Math.max(1000, 10 * (Date.now() - began)));
}

function turnTo(start) {
  offset = Math.max(start, 0);
  attempt(showLine);
}

byId("earlier").onclick = () => turnTo(offset - pageSize);
byId("later").onclick = () => turnTo(offset + pageSize);
byId("search").oninput = byId("phase").onchange = () => turnTo(0);
window.onhashchange = () => {
  if (!chosen().has("name")) offset = 0;
  attempt(showTree, showLine, showWorkload);
};
repeat(showTree, showLine);
repeat(showWorkload);
attempt(async () => {
  if ((await read("mode", {})).shadow) repeat(showShadow);
});
