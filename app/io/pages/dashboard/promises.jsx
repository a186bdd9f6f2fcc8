import {useMemo} from "preact/hooks";
import {largest, secondsOf, span} from "../format.js";
import {JobLink} from "./jobs.jsx";
import {Answer, useAnswer} from "./server.jsx";
import {column, Table} from "./table.jsx";

function inWords({state, from, until, now}) {
  const ahead = (time) => `${time}, ${secondsOf(time) < now ? "overdue" : `in ${span(secondsOf(time) - now)}`}`;
  if (state === "running") return until ? `runs until ${ahead(until)}` : "runs without a time limit";
  if (!from) return "has room kept, but no start can be promised";
  return `${state === "promised" ? "is promised a start by" : "has room kept, and is expected by"} ${ahead(from)}`;
}

function Span({row}) {
  const at = (time) => (time ? Math.min(Math.max((secondsOf(time) - row.now) / row.length, 0), 1) : 1);
  return (
    <>
      <span class="bar long timeline" aria-hidden="true">
        <span class={`${row.state} ${row.until ? "" : "open"}`} style={{marginLeft: `${100 * at(row.from)}%`, width: `${100 * (at(row.until) - at(row.from))}%`}} />
      </span>
      <div class="small">{inWords(row)}</div>
    </>
  );
}

const columnsOver = (length) => [
  column("job", "Job", null, {cell: (row) => <><JobLink job={row} /><div class="faint small">{row.clusterQueue}</div></>, class: "name third"}),
  column("time", <div class="ticks"><span>now</span><span>in {span(length / 2)}</span><span>in {span(length)}</span></div>, null, {cell: (row) => <Span row={row} />}),
];

const idOf = (row, index) => (row.workload ? `${row.namespace}/${row.workload}` : String(index));

function Timeline({items, time}) {
  const now = secondsOf(time);
  const length = Math.max(1.1 * largest(items.flatMap(({from, until}) => [from, until]).filter(Boolean).map((each) => secondsOf(each) - now)), 60);
  const data = useMemo(() => items.map((row) => ({...row, now, length})), [items, now, length]);
  const columns = useMemo(() => columnsOver(length), [length]);
  return (
    <>
      {items.length > 0 && (
        <div class="controls">
          <span><span class="swatch running" />running</span><span><span class="swatch promised" />promised</span>
          <span><span class="swatch expected" />room kept, not assured</span>
        </div>
      )}
      <Table name="p" label="Promises" data={data} columns={columns} getRowId={idOf}
             empty="No job has a promise. A ClusterQueue gives them with the annotation oncue/backfill: Easy." />
    </>
  );
}

export function Promises() {
  return (
    <section id="promises">
      <h2>Promised starts, and the jobs that they wait for</h2>
      <Answer of={useAnswer("promises")}>{(answer) => <Timeline {...answer} />}</Answer>
    </section>
  );
}
