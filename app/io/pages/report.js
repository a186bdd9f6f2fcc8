const runs = JSON.parse(document.getElementById("data").textContent);
// Side by side, the plots share their scales.
const longest = (values) => values.reduce((most, value) => Math.max(most, value), 1);
const timeAxis = (seconds, title) => {
  const stepSize = [1, 10, 60, 300, 900, 3600, 4 * 3600, 86400, 7 * 86400].find((step) => seconds / step < 12);
  return {type: "linear", min: 0, max: seconds, ticks: {callback: span, stepSize}, title: {display: true, text: title}};
};
const elapsed = () => timeAxis(longest(runs.map((run) => run.length)), "time from the start");

function plot(parent, type, datasets, options, height) {
  const canvas = element("canvas", {});
  const frame = element("div", {className: "plot"}, canvas);
  if (height) frame.style.height = `${height}px`;
  parent.append(frame);
  new Chart(canvas, {type, data: {datasets}, options});
}

function summary(section, run) {
  const use = (queue) => Object.entries(queue.use).map(([name, share]) => `${name} ${Math.round(100 * share)}%`).join(", ");
  section.append(
    element("p", {className: "faint"}, `${run.jobs} jobs over ${span(run.length)}`),
    table(["Queue", "Jobs", "Median wait", "95th percentile", "Longest", "Evictions", "Work lost", "Use of quota"],
          run.queues.map((queue) => [queue.name, queue.jobs, span(queue.wait.median), span(queue.wait.p95),
                                     span(queue.wait.longest), queue.evictions, span(queue.workLost), use(queue)])));
}

function usage(section, run) {
  const chooser = element("select", {ariaLabel: "Queue and resource"},
                          ...run.usage.map((each, index) => element("option", {value: index}, `${each.resource} in ${each.queue}`)));
  const plots = element("div", {});
  const draw = (shown) => {
    plots.replaceChildren();
    for (const each of shown) {
      const points = [...each.usage, each.usage.at(-1)].map((y, index) => ({x: run.length * index / each.usage.length, y}));
      plot(plots, "line", [
        {label: "quota", data: [{x: 0, y: each.quota}, {x: run.length, y: each.quota}], borderColor: palette[1], borderDash: [5, 4]},
        {label: `${each.resource} in ${each.queue}`, data: points, stepped: true, fill: true, borderColor: palette[0], backgroundColor: `${palette[0]}33`},
      ], {scales: {x: elapsed(), y: {min: 0, grace: "5%", ticks: {callback: amount}}}});
    }
  };
  const many = run.usage.length > 6;
  chooser.onchange = () => draw([run.usage[chooser.value]]);
  section.append(many ? chooser : "", plots);
  draw(many ? run.usage.slice(0, 1) : run.usage);
}

function waits(section, run) {
  const most = longest(runs.flatMap((each) => each.waits.map(({quantiles}) => quantiles.at(-1))));
  plot(section, "line", run.waits.map(({queue, quantiles}, index) => ({
    label: queue, data: quantiles.map((x, y) => ({x, y})), borderColor: palette[index % palette.length],
  })), {
    scales: {x: timeAxis(most, "wait"), y: {min: 0, max: 100, title: {display: true, text: "% that waited no longer"}}},
    plugins: {legend: {display: run.waits.length <= 12}},
  });
}

function timeline(section, run) {
  if (run.timeline.length < run.jobs) section.append(element("p", {className: "faint"}, `${run.timeline.length} of the jobs, evenly picked`));
  const colours = {waiting: "#c9d1da", running: palette[0], evicted: palette[1]};
  const rows = run.timeline.map((_, index) => String(index));
  const nameOf = (row) => run.timeline[row].name.slice(0, 30);
  plot(section, "bar", Object.entries(colours).map(([state, backgroundColor]) => ({
    label: state, backgroundColor, grouped: false,
    data: run.timeline.flatMap((job, row) => job.spans.filter((each) => each.state === state).map(({from, to}) => ({x: [from, to], y: rows[row]}))),
  })), {
    indexAxis: "y",
    scales: {x: elapsed(), y: {type: "category", labels: rows, grid: {display: false}, ticks: {callback: nameOf}}},
    plugins: {tooltip: {callbacks: {title: ([item]) => nameOf(item.raw.y), label: ({raw}) => raw.x.map(span).join(" to ")}}},
  }, Math.min(110 + 20 * rows.length, 700));
}

function unfinished(section, run) {
  section.append(table(["Job", "Why it still waited"], run.unfinished.map(({name, reason}) => [name, reason])));
}

const columns = runs.map(() => document.getElementById("runs").appendChild(element("div", {})));
for (const [index, run] of runs.entries()) {
  const parts = [[run.policy, summary], ["Usage against quota", usage], ["Waits", waits], ["Timeline of jobs", timeline]];
  if (run.unfinished.length) parts.push(["Jobs that did not finish", unfinished]);
  for (const [heading, fill] of parts) fill(columns[index].appendChild(element("section", {}, element("h2", {}, heading))), run);
}
