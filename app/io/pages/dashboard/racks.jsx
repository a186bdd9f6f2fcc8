import {useMemo} from "preact/hooks";
import {number, unitFor} from "../format.js";
import {grey, palette} from "../plot.jsx";
import {Field, useAddress} from "./address.jsx";
import {JobLink} from "./jobs.jsx";
import {Answer, useAnswer} from "./server.jsx";
import {column, Table} from "./table.jsx";

const mostListed = 6;
const taken = (rack) => rack.placed.reduce((sum, each) => sum + each.amount, 0);
const keyOf = (placed) => `${placed.clusterQueue} ${placed.namespace}/${placed.workload}`;

function Room({rack}) {
  const width = (amount) => ({width: `${(100 * amount) / Math.max(rack.allocatable, taken(rack), 1)}%`});
  const unit = unitFor(rack.resource, rack.allocatable);
  return (
    <>
      <span class="bar long" aria-hidden="true">
        {rack.placed.map((each) => <span key={keyOf(each)} title={each.title} style={{...width(each.amount), background: each.colour}} />)}
        <span class="out" style={width(Math.min(rack.allocatable - rack.inService, rack.allocatable - taken(rack)))} />
      </span>
      <div>{number(taken(rack) / unit.size)} of {number(rack.allocatable / unit.size)} <span class="faint">{unit.label}</span></div>
      {rack.nodesOut.length > 0 && (
        <div class="warm small">
          {rack.nodesOut.length} of {rack.nodes} Nodes out of service: {rack.nodesOut.slice(0, 4).join(", ")}{rack.nodesOut.length > 4 && ", …"}
        </div>
      )}
    </>
  );
}

function Placed({rack: {placed}}) {
  return (
    <>
      {placed.slice(0, mostListed).map((each) => (
        <div key={keyOf(each)}>
          <span class="swatch" style={{background: each.colour}} /><JobLink job={each} /> <span class="faint">{each.pods} {each.pods === 1 ? "pod" : "pods"}</span>
        </div>
      ))}
      {placed.length > mostListed && <div class="faint">and {placed.length - mostListed} more</div>}
    </>
  );
}

const columns = [
  column("rack", "Rack", (rack) => rack.name, {cell: (rack) => <>{rack.name}<div class="faint small">{rack.flavor}</div></>, sortFn: "alphanumeric"}),
  column("use", "Placed", (rack) => taken(rack) / (rack.allocatable || 1), {cell: (rack) => <Room rack={rack} />}),
  column("jobs", "Jobs", (rack) => rack.placed.length, {cell: (rack) => <Placed rack={rack} />, class: "name"}),
];

const idOf = (rack) => `${rack.flavor} ${rack.name}`;
const passes = ({original: rack}, _, words) => [idOf(rack), ...rack.placed.map((each) => each.title)].join(" ").toLowerCase().includes(words);

function RackTable({items}) {
  const {rfilter = ""} = useAddress();
  const teams = useMemo(() => [...new Set(items.flatMap((rack) => rack.placed.map((each) => each.clusterQueue)))].sort(), [items]);
  const data = useMemo(() => items.toSorted((one, other) => idOf(one).localeCompare(idOf(other), "en", {numeric: true})).map((rack) => ({
    ...rack,
    placed: rack.placed.toSorted((one, other) => other.amount - one.amount).map((each) => ({...each, colour: palette[teams.indexOf(each.clusterQueue)] ?? grey})),
  })), [items, teams]);
  return (
    <>
      <div class="controls">
        {teams.slice(0, palette.length).map((team, index) => <span key={team}><span class="swatch" style={{background: palette[index]}} />{team}</span>)}
        {teams.length > palette.length && <span><span class="swatch" style={{background: grey}} />other queues</span>}
      </div>
      <Table name="r" label="Racks" pageSize={10} {...{data, columns}} getRowId={idOf} state={{globalFilter: rfilter.trim().toLowerCase()}} globalFilterFn={passes}
             empty={items.length ? "No rack passes the filter." : "No flavor has both a Topology and Nodes."} />
    </>
  );
}

export function Racks() {
  return (
    <section id="racks">
      <h2>Racks, and what is placed on them</h2>
      <div class="controls"><Field name="rfilter" type="search" resets={{rpage: ""}} placeholder="Filter by rack, flavor or job" aria-label="Filter the racks" /></div>
      <Answer of={useAnswer("racks")}>{(answer) => <RackTable {...answer} />}</Answer>
    </section>
  );
}
