import {useMemo} from "preact/hooks";
import {byScarcity, largest, secondsOf, timeText, unitFor} from "../format.js";
import {clockAxis, Plot, quotaDatasets, titled} from "../plot.jsx";
import {Field, useAddress} from "./address.jsx";
import {Answer, useAnswer} from "./server.jsx";
import {column, Table} from "./table.jsx";

const nameOf = (series) => `${series.resource} in ${series.flavor}`;

const isUsed = (series) => Number(series.samples.some(({used}) => used > 0));

function UsePlot({series, now}) {
  const chart = useMemo(() => {
    const unit = unitFor(series.resource, largest(series.samples.flatMap(({used, quota}) => [used, quota])));
    const samples = [...series.samples, {...series.samples.at(-1), time: now}];
    const points = (field) => samples.map((sample) => ({x: secondsOf(sample.time), y: sample[field] / unit.size}));
    const from = secondsOf(samples[0].time);
    return {
      data: {datasets: quotaDatasets(points("used"), points("quota"), "quota")},
      options: {
        interaction: {mode: "index", intersect: false},
        plugins: {tooltip: {callbacks: {title: ([item]) => timeText(item.parsed.x)}}},
        scales: {x: clockAxis(from, Math.max(secondsOf(now), from + 1)), y: {min: 0, grace: "5%", title: titled(unit.label)}},
      },
    };
  }, [series, now]);
  return <Plot type="line" label={`Use and quota of ${nameOf(series)}`} {...chart} />;
}

function UsePlots({items, time}) {
  const {plot} = useAddress();
  const all = items.toSorted((one, other) => byScarcity(one, other) || isUsed(other) - isUsed(one));
  const series = all.find((each) => nameOf(each) === plot) ?? all[0];
  if (!series) return <p class="faint">It has no quota.</p>;
  return (
    <>
      <div class="controls">
        <Field name="plot" fallback={nameOf(series)} aria-label="Resource and flavor">
          {all.map((each) => <option key={nameOf(each)} value={nameOf(each)}>{nameOf(each)}</option>)}
        </Field>
        <span class="faint small">Since this replica started, for up to a week</span>
      </div>
      <UsePlot series={series} now={time} />
    </>
  );
}

export function UseOverTime() {
  const {queue, kind} = useAddress();
  return (
    <section id="use">
      <h2>Use against quota in {queue}</h2>
      <Answer of={useAnswer("use", {name: queue, kind})}>{(answer) => <UsePlots {...answer} />}</Answer>
    </section>
  );
}

const capacityColumns = [
  column("flavor", "Flavor", (each) => each.flavor),
  column("resource", "Resource", (each) => each.resource),
  column("used", "Used", null, {cell: (each) => each.used}),
  column("quota", "Quota", null, {cell: (each) => <span class={each.quotaExceedsNodes ? "warm" : ""}>{each.quota}</span>}),
  column("nodes", "On Nodes in service", null, {
    cell: (each) => (each.nodes ? <>{each.inService} <span class="faint">on {each.nodesInService} of {each.nodes}</span></> : <span class="faint">no Nodes</span>),
  }),
];

function CapacityTable({flavors}) {
  const data = useMemo(() => flavors.toSorted(byScarcity), [flavors]);
  return <Table name="f" label="Flavors" pageSize={10} data={data} columns={capacityColumns} getRowId={nameOf} empty="There is no quota." />;
}

export function Capacity() {
  return (
    <section id="capacity">
      <h2>All quota, and what the Nodes have</h2>
      <Answer of={useAnswer("tree")}>{(summary) => <CapacityTable {...summary} />}</Answer>
    </section>
  );
}
