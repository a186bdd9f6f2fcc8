import {useMemo} from "preact/hooks";
import {byScarcity, secondsOf, span} from "../format.js";
import {Field, go, Link, useAddress} from "./address.jsx";
import {Answer, useAnswer} from "./server.jsx";
import {column, Table} from "./table.jsx";

const idOf = (branch) => `${branch.kind}/${branch.name}`;
const foldedIn = (address) => new Set(address.folded?.split(",") ?? []);

// Choosing another queue starts its list afresh.
export const choosing = (branch) => ({
  queue: branch?.name, kind: branch?.kind === "Cohort" && "Cohort", strays: "", search: "", page: "", plot: "",
  namespace: "", name: "", of: "",
});

function Fold({name}) {
  const folded = foldedIn(useAddress());
  const isFolded = folded.has(name);
  isFolded ? folded.delete(name) : folded.add(name);
  return (
    <button type="button" class="fold" aria-expanded={!isFolded} aria-label={`Fold ${name}`} onClick={() => go({folded: [...folded].join()})}>
      {isFolded ? "▸" : "▾"}
    </button>
  );
}

function Name({branch, depth}) {
  return (
    <div style={{paddingLeft: `${depth * 1.1}em`}}>
      <div class="branch">
        {branch.children.length > 0 && <Fold name={branch.name} />}
        <Link to={choosing(branch)} class={branch.kind === "Cohort" ? "cohort" : ""} title={branch.name}>{branch.name}</Link>
      </div>
      {branch.closed && <div class="warm small">{branch.closed}</div>}
    </div>
  );
}

function Waiting({branch}) {
  const parts = [[branch.awaitingChecks, "for a check"], [branch.backingOff, "backing off"], [branch.heldBack, "held"]];
  return <>{branch.waiting}{parts.map(([count, why]) => count > 0 && <div key={why} class="faint small">{count} {why}</div>)}</>;
}

// The bar's whole length is the quota, or the use if that is more.
function Use({slot}) {
  const own = slot.borrowedShare > 0 ? 1 - slot.borrowedShare : (slot.share ?? 0);
  return (
    <div class="use">
      <span class="bar" aria-hidden="true">
        <span class="own" style={{width: `${100 * own}%`}} /><span class="borrowed" style={{width: `${100 * slot.borrowedShare}%`}} />
      </span>
      <span>
        {slot.used} of {slot.quota} <span class="faint">{slot.resource.split("/").at(-1)} in {slot.flavor}</span>
        {slot.borrowedShare > 0 && <span class="warm"> borrows {slot.borrowed}</span>}
      </span>
    </div>
  );
}

// The devices if it has any, or else its first resources; and whatever else it borrows.
function mainSlots(branch) {
  const inUse = branch.resources.filter((slot) => slot.quota !== "0" || slot.used !== "0");
  const slots = (inUse.length ? inUse : branch.resources).toSorted(byScarcity);
  const devices = slots.filter((slot) => slot.resource.includes("/"));
  return (devices.length ? devices : slots).slice(0, 3).concat(slots.filter((slot) => slot.borrowedShare > 0))
    .filter((slot, index, all) => all.indexOf(slot) === index).slice(0, 5);
}

const fullness = (branch) => Math.max(0, ...mainSlots(branch).map((slot) => slot.share ?? (slot.borrowedShare > 0 ? Infinity : 0)));

const columns = [
  column("name", "Name", (branch) => branch.name, {cell: (branch, row) => <Name branch={branch} depth={row.depth} />, sortFn: "alphanumeric"}),
  column("waiting", "Waiting", (branch) => branch.waiting, {cell: (branch) => <Waiting branch={branch} />}),
  column("oldest", "Oldest", (branch) => branch.age ?? -1, {cell: (branch) => (branch.age === null ? "" : span(branch.age)), class: "wide"}),
  column("running", "Running", (branch) => branch.running, {class: "wide"}),
  column("use", "Use of quota", fullness, {cell: (branch) => mainSlots(branch).map((slot) => <Use key={slot.flavor + slot.resource} slot={slot} />)}),
];

function nested({tree, time}) {
  const roots = [];
  const cohorts = new Map();
  for (const row of tree) {
    const lineage = `${cohorts.get(row.parent)?.lineage ?? ""}/${row.name}`;
    const branch = {...row, lineage, children: [], age: row.oldest && secondsOf(time) - secondsOf(row.oldest)};
    if (row.kind === "Cohort") cohorts.set(row.name, branch);
    (cohorts.get(row.parent)?.children ?? roots).push(branch);
  }
  return roots;
}

// A cohort stays if anything below it passes.
function passes({original: branch}, _, {words, onlyWaiting}) {
  return (!onlyWaiting || branch.waiting > 0) && branch.lineage.includes(words);
}

function QueueTable({summary}) {
  const address = useAddress();
  const data = useMemo(() => nested(summary), [summary]);
  const {qfilter = "", qwaiting, folded} = address;
  const globalFilter = useMemo(() => ({words: qfilter.trim().toLowerCase(), onlyWaiting: qwaiting}), [qfilter, qwaiting]);
  const expanded = useMemo(() => {
    const closed = foldedIn({folded: qfilter ? undefined : folded});
    return Object.fromEntries(summary.tree.filter((row) => row.kind === "Cohort" && !closed.has(row.name)).map((row) => [idOf(row), true]));
  }, [summary, folded, qfilter]);
  return (
    <Table name="q" label="Queues" pageSize={10} {...{data, columns}} state={{expanded, globalFilter}}
           getRowId={idOf} getSubRows={childrenOf} globalFilterFn={passes} filterFromLeafRows
           isChosen={(branch) => idOf(branch) === `${address.kind ?? "ClusterQueue"}/${address.queue}`}
           empty={summary.tree.length ? "No queue passes the filter." : "There are no ClusterQueues."} />
  );
}

const childrenOf = (branch) => branch.children;

export function Queues() {
  return (
    <section id="queues">
      <h2>Cohorts and queues</h2>
      <div class="controls">
        <Field name="qfilter" type="search" resets={{qpage: ""}} placeholder="Filter by name" aria-label="Filter the queues by name" />
        <Field name="qwaiting" type="checkbox" resets={{qpage: ""}} label="with waiting jobs" />
      </div>
      <Answer of={useAnswer("tree")}>{(summary) => <QueueTable summary={summary} />}</Answer>
    </section>
  );
}
