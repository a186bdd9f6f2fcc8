import {useMemo} from "preact/hooks";
import {inBytes, number} from "../format.js";
import {grey, palette, Plot, titled} from "../plot.jsx";
import {Field, useAddress} from "./address.jsx";
import {Answer, useAnswer} from "./server.jsx";
import {column, Table} from "./table.jsx";

const keys = {queue: "ClusterQueue", namespace: "namespace", localQueue: "LocalQueue", user: "user", flavor: "flavor", cluster: "worker cluster"};
// Only the worker can be missing, for what ran here or waited for one.
const keyOf = (row, by) => row[by] || "(none)";
const scaled = (resource, value) => (inBytes(resource) ? value / 2 ** 30 : value);
const hours = (resource, value) => number(scaled(resource, value)) + (inBytes(resource) ? "Gi" : "");
const slowly = {every: 60_000};

function daysBetween(from, to) {
  const days = [];
  const last = Date.parse(to);
  for (let time = Math.max(Date.parse(from), last - 430 * 864e5); time <= last; time += 864e5) days.push(new Date(time).toISOString().slice(0, 10));
  return days;
}

// The largest get a colour each, and the rest share one.
function Days({daily, totals, by, resource}) {
  const chart = useMemo(() => {
    const named = totals.slice(0, palette.length).map((row) => row.key);
    const labels = daysBetween(daily.from, daily.to);
    const datasets = [...named.map((label, index) => ({label, backgroundColor: palette[index]})), {label: "all others", backgroundColor: grey}]
      .slice(0, totals.length).map((each) => ({...each, data: labels.map(() => 0), maxBarThickness: 60}));
    for (const row of totals.length ? daily.rows.filter((each) => each.resource === resource) : [])
      datasets.at(named.indexOf(keyOf(row, by))).data[labels.indexOf(row.day)] += scaled(resource, row.hours);
    const title = titled(`${inBytes(resource) ? "GiB-" : ""}hours of ${resource}`);
    return {data: {labels, datasets}, options: {scales: {x: {stacked: true}, y: {stacked: true, min: 0, title}}}};
  }, [daily, totals, by, resource]);
  return <Plot type="bar" label={`Hours of ${resource} held each day`} height="20em" {...chart} />;
}

const hoursColumn = (field, header) => column(field, header, (row) => row[field], {cell: (row) => hours(row.resource, row[field])});
const totalColumns = [column("key", "Name", (row) => row.key, {class: "name"}), hoursColumn("hours", "Hours"),
                      hoursColumn("borrowedHours", "Borrowed"), hoursColumn("lostHours", "Lost to eviction")];
const pricedColumns = [...totalColumns, column("cost", "Cost", (row) => row.cost ?? 0, {cell: (row) => row.cost?.toFixed(2)})];

const budgetColumns = [
  column("name", "Name", (each) => each.name, {cell: (each) => <>{each.name}<div class="faint small">{each.resource}</div></>, class: "name"}),
  column("spent", "Hours spent", (each) => each.spent / each.hours, {
    cell: ({resource, hours: limit, spent}) => (
      <div class="use">
        <span class="bar" aria-hidden="true"><span class={spent >= 0.8 * limit ? "borrowed" : "own"} style={{width: `${100 * Math.min(limit ? spent / limit : 1, 1)}%`}} /></span>
        {hours(resource, spent)} of {hours(resource, limit)}
      </div>
    ),
  }),
  hoursColumn("committed", "Committed"),
  column("until", "Until", (each) => each.until, {class: "name"}),
];

export function Usage({hasWorkers}) {
  const {from, to, by = "queue", resource: wanted} = useAddress();
  const whole = useAnswer("usage", {from, to, by}, slowly);
  const daily = useAnswer("usage", {from, to, by: `${by},day`}, slowly);
  const rows = whole.data?.rows;
  const resources = [...new Set([...(rows ?? []).map((row) => row.resource), ...(wanted ? [wanted] : [])])].sort();
  const resource = wanted ?? resources.find((name) => name.includes("/")) ?? resources[0] ?? "";
  const totals = useMemo(() => (rows ?? []).filter((row) => row.resource === resource).map((row) => ({...row, key: keyOf(row, by)}))
    .sort((one, other) => other.hours - one.hours), [rows, resource, by]);
  const choices = Object.entries(keys).filter(([key]) => key !== "cluster" || hasWorkers || by === key);
  return (
    <>
      <section class="across">
        <h2>Hours held each day, in UTC</h2>
        <div class="controls">
          <Field label="From" name="from" type="date" fallback={whole.data?.from} />
          <Field label="through" name="to" type="date" fallback={whole.data?.to} />
          <Field label="of" name="resource" fallback={resource}>{resources.map((name) => <option key={name} value={name}>{name}</option>)}</Field>
          <Field label="by" name="by" fallback="queue">{choices.map(([key, label]) => <option key={key} value={key}>{label}</option>)}</Field>
        </div>
        <Answer of={daily}>{(days) => <Days daily={days} {...{totals, by, resource}} />}</Answer>
      </section>
      <section>
        <h2>Totals by {keys[by]}</h2>
        <Answer of={whole}>{({warnings = []}) => (
          <>
            <Table name="u" label="Totals" data={totals} columns={totals.some((row) => "cost" in row) ? pricedColumns : totalColumns}
                   getRowId={(row) => row.key} empty="Nothing was used." />
            {warnings.map((text) => <p key={text} class="warm">{text}</p>)}
          </>
        )}</Answer>
      </section>
      <section>
        <h2>Budgets</h2>
        <Answer of={useAnswer("budgets", {}, {every: 10_000})}>{(data) => (
          <Table name="b" label="Budgets" data={data} columns={budgetColumns} getRowId={(each) => `${each.name} ${each.resource}`} empty="There are none." />
        )}</Answer>
      </section>
    </>
  );
}
