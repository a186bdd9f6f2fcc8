import {render} from "preact";
import {useState} from "preact/hooks";
import {largest, span, unitFor} from "./format.js";
import {grey, palette, Plot, quotaDatasets, spanAxis, titled} from "./plot.jsx";

const report = JSON.parse(document.getElementById("data").textContent);
const {runs, length} = report;
const elapsed = () => spanAxis(length, "time from the start");

// The cells are the text that the terminal shows.
function Cells({rows: [headings, ...rows], hasRowHeadings}) {
  const row = (Tag, cells) => <tr key={cells.join()}>{cells.map((cell, index) => ({cell, at: index})).map(({cell, at}) => <Tag key={at}>{cell}</Tag>)}</tr>;
  return (
    <>
      <div class="scrolled">
        <table class={hasRowHeadings ? "overall" : "figures"}><thead>{row("th", headings)}</thead><tbody>{rows.map((cells) => row("td", cells))}</tbody></table>
      </div>
      {rows.length > 13 && <p class="faint small">{rows.length} rows: scroll the table to see all</p>}
    </>
  );
}

// One for each run, side by side. `children` gives them the same scales.
function Pair({title, controls, children}) {
  return (
    <section class="across">
      <h2>{title}</h2>
      {controls}
      <div class="pair">{runs.map((run) => <div key={run.mark}>{run.mark && <h3>{run.mark}</h3>}{children(run)}</div>)}</div>
    </section>
  );
}

const nameOf = (curve) => `${curve.resource} in ${curve.subject}`;

function UseAgainstQuota() {
  const rank = (curve) => 2 * (curve.resource === report.resource) + (curve.subject.startsWith("Cohort") && 1);
  const names = [...new Set(runs.flatMap((run) => run.use).sort((one, other) => rank(other) - rank(one)).map(nameOf))];
  const [name, setName] = useState(names[0]);
  const curveOf = (run) => run.use.find((each) => nameOf(each) === name);
  const curves = runs.map(curveOf).filter(Boolean);
  if (!curves.length) return null;
  const most = largest(curves.flatMap((curve) => [curve.quota, ...curve.used]));
  const unit = unitFor(curves[0].resource, most);
  const chooser = (
    <div class="controls">
      <select aria-label="Resource and queue" value={name} onChange={({target}) => setName(target.value)}>
        {names.map((each) => <option key={each} value={each}>{each}</option>)}
      </select>
    </div>
  );
  const plot = (curve) => {
    const used = [...curve.used, curve.used.at(-1)].map((y, index) => ({x: (length * index) / curve.used.length, y: y / unit.size}));
    const quota = [0, length].map((x) => ({x, y: curve.quota / unit.size}));
    return (
      <Plot type="line" label={`Use of ${name}`} data={{datasets: quotaDatasets(used, quota, curve.quotaOf ? `quota of cohort ${curve.quotaOf}` : "quota")}}
            options={{scales: {x: elapsed(), y: {min: 0, suggestedMax: (1.05 * most) / unit.size, title: titled(unit.label)}}}} />
    );
  };
  return <Pair title="Use against quota" controls={chooser}>{(run) => (curveOf(run) ? plot(curveOf(run)) : <p class="faint">This policy has none.</p>)}</Pair>;
}

function Waits() {
  const all = runs.flatMap((run) => run.waits);
  const most = largest(all.map(({points}) => points.at(-1)?.x ?? 0)) * 1.05 || length;
  // Those with the most jobs are drawn, each in the same colour in both plots.
  const names = [...new Set(all.toSorted((one, other) => other.jobs - one.jobs).map(({name}) => name))];
  const drawn = names.slice(0, palette.length);
  const plot = (run) => {
    const datasets = run.waits.filter(({name}) => drawn.includes(name)).map(({name, points}) => {
      const colour = palette[drawn.indexOf(name)];
      return {label: name, data: [...points, {x: most, y: points.at(-1)?.y ?? 0}], borderColor: colour, backgroundColor: colour, clip: false};
    });
    return (
      <Plot type="line" label="Waits by queue" data={{datasets}} height="19em"
            options={{scales: {x: spanAxis(most, "wait"), y: {min: 0, max: 100, title: titled("% of jobs started by then")}}}} />
    );
  };
  const note = <p class="faint">A line ends below 100% if jobs never started.{names.length > drawn.length && " Only the queues with the most jobs are drawn."}</p>;
  return <Pair title="Waits" controls={note}>{plot}</Pair>;
}

function JobTimeline({run}) {
  const colours = {waiting: `${grey}80`, running: palette[0], evicted: palette[1]};
  const rows = run.timeline.map((_, index) => String(index));
  const jobName = (row) => run.timeline[row].name.slice(0, 24);
  const datasets = Object.entries(colours).map(([state, backgroundColor]) => ({
    label: state, backgroundColor, grouped: false,
    data: run.timeline.flatMap((job, row) => job.spans.filter((each) => each.state === state).map(({from, to}) => ({x: [from, to], y: rows[row]}))),
  }));
  const options = {
    indexAxis: "y",
    scales: {x: elapsed(), y: {type: "category", labels: rows, grid: {display: false}, ticks: {callback: jobName}}},
    plugins: {tooltip: {callbacks: {title: ([item]) => jobName(item.raw.y), label: ({raw}) => raw.x.map(span).join(" to ")}}},
  };
  return (
    <>
      {rows.length < run.jobs && <p class="faint">{rows.length} of the {run.jobs} jobs, evenly picked</p>}
      <Plot type="bar" label="Timeline of jobs" data={{datasets}} options={options} height={`${Math.min(110 + 20 * rows.length, 700)}px`} />
    </>
  );
}

function Report() {
  return (
    <>
      <header><h1>oncue simulation</h1></header>
      <main class="report">
        {runs.some((run) => run.warnings.length) && (
          <section class="across">
            <h2>What was changed or left out</h2>
            {[...new Set(runs.flatMap((run) => run.warnings))].map((text) => <p key={text} class="warm">{text}</p>)}
          </section>
        )}
        <section>
          <h2>{runs.length > 1 ? "Comparison" : "Summary"}</h2>
          {runs.map(({mark, policy}) => <p key={mark}>{mark && <b>{mark} is </b>}{policy}</p>)}
          <Cells rows={report.overall} hasRowHeadings />
        </section>
        <section><h2>Waits by job size</h2><Cells rows={report.bySize} /></section>
        <section class="across"><h2>Queues and cohorts</h2><Cells rows={report.byQueue} /></section>
        <UseAgainstQuota />
        <Waits />
        <Pair title="Timeline of jobs">{(run) => <JobTimeline run={run} />}</Pair>
        {runs.some((run) => run.unfinished.length) && (
          <Pair title="Jobs that did not finish">{(run) => (run.unfinished.length ? run.unfinished : ["None."]).map((line) => <p key={line}>{line}</p>)}</Pair>
        )}
        <Pair title="Hours held">{(run) => <Cells rows={run.hours} />}</Pair>
      </main>
    </>
  );
}

render(<Report />, document.getElementById("page"));
