import {Link} from "./address.jsx";
import {choosing} from "./queues.jsx";
import {useAnswer} from "./server.jsx";
import {column, Table} from "./table.jsx";

function State({worker: {name, state, reason, since, jobs}}) {
  return (
    <>
      <span class={state === "active" ? "" : "warm"}>{state}</span> <span class="faint">{reason}</span>
      {state === "unreachable" && <div class="faint small">since {since}</div>}
      {state === "unreachable" && jobs > 0 && reason !== "BadKubeConfig" && (
        <div class="small">Once sure that no job runs there: <code>kubectl annotate multikueuecluster {name} oncue/gone=true</code></div>
      )}
    </>
  );
}

const columns = [
  column("name", "Name", (worker) => worker.name, {cell: ({name}) => <Link to={{...choosing(), search: name, state: ""}}>{name}</Link>, class: "tight"}),
  column("state", "State", (worker) => worker.state, {cell: (worker) => <State worker={worker} />}),
  column("jobs", "Jobs", (worker) => worker.jobs),
  column("offered", "Offered", (worker) => worker.offered),
];

export function Workers() {
  const workers = useAnswer("tree").data?.workers ?? [];
  return workers.length > 0 && (
    <section id="workers">
      <h2>Worker clusters</h2>
      <Table name="w" label="Worker clusters" pageSize={10} data={workers} columns={columns} getRowId={(worker) => worker.name} />
    </section>
  );
}
