import {useEffect, useMemo, useRef} from "preact/hooks";
import {secondsOf, span} from "../format.js";
import {Field, Link, useAddress} from "./address.jsx";
import {choosing} from "./queues.jsx";
import {Answer, useAnswer} from "./server.jsx";
import {column, Table, tableChoice} from "./table.jsx";

const pageSize = 25;

// Another team's job has no `workload`, and so no link.
export function JobLink({job}) {
  const name = job.workload ?? job.job;
  return name ? <Link to={{namespace: job.namespace, name, of: !job.workload && job.kind}}>{job.title}</Link> : job.title;
}

function State({job}) {
  return (
    <>
      {job.state}{job.reason && <span class="faint" title={job.message}> {job.reason}</span>}
      {job.promisedStart && <div class="faint small">starts by {job.promisedStart}</div>}
    </>
  );
}

const size = (job) => (job.resource ? `${job.amount} ${job.resource.split("/").at(-1)}` : "");

const columns = [
  column("place", "Place", (job) => job.position, {sortDescFirst: false}),
  column("job", "Job", (job) => job.title, {cell: (job) => <JobLink job={job} />, class: "name"}),
  column("queue", "Queue", (job) => job.clusterQueue, {cell: (job) => job.clusterQueue || "none", class: "wide tight"}),
  column("user", "User", (job) => job.user, {cell: (job) => <span class="clipped" title={job.user}>{job.user}</span>, class: "wide"}),
  column("size", "Size", size, {sortDescFirst: true, class: "wide tight"}),
  column("age", "Age", (job) => job.age, {cell: (job) => span(job.age)}),
  column("state", "State", null, {cell: (job) => <State job={job} />}),
];

const withCluster = columns.toSpliced(-1, 0, column("cluster", "Worker", null, {cell: (job) => job.cluster, class: "tight"}));

const idOf = (job) => `${job.namespace}/${job.workload ?? `${job.kind}/${job.job}`}`;

function JobTable({summary}) {
  const {namespace, name} = useAddress();
  const data = useMemo(() => summary.items.map((job) => ({...job, age: secondsOf(summary.time) - secondsOf(job.created)})), [summary]);
  return (
    <Table name="" label="Jobs" {...{data, pageSize}} columns={data.some((job) => "cluster" in job) ? withCluster : columns} served={summary}
           getRowId={idOf} empty="No job was found."
           isChosen={(job) => job.namespace === namespace && (job.workload ?? job.job) === name} />
  );
}

export function Jobs() {
  const address = useAddress();
  const search = address.search?.trim();
  const {sort, descends, page} = tableChoice(address, "");
  // A search looks everywhere, since whoever searches does not know where the job is.
  const scope = search ? {} : {queue: address.queue, strays: address.strays};
  const query = useAnswer(
    "workloads",
    {...scope, search, state: address.state, sort: columns.some(({id}) => id === sort) && sort, descending: descends,
     limit: pageSize, offset: Math.max(page - 1, 0) * pageSize},
    {placeholderData: (data, earlier) => (earlier?.queryKey[1].queue === scope.queue ? data : undefined)});
  const section = useRef();
  useEffect(() => {
    if (address.queue && section.current.getBoundingClientRect().top < 0) section.current.scrollIntoView();
  }, [address.queue]);
  const where = search ? `that match “${search}”` : `in ${scope.strays ? "no queue" : (scope.queue ?? "all queues")}`;
  return (
    <section id="jobs" ref={section}>
      <h2>Jobs {where}</h2>
      <div class="controls">
        <Field name="search" type="search" resets={{page: "", state: ""}} placeholder="Find by name, namespace or user" aria-label="Find a job" />
        <Field name="state" resets={{page: ""}} aria-label="State">
          <option value="">any state</option>
          {["waiting", "reserved", "running", "stopping", "inactive", "finished"].map((state) => <option key={state} value={state}>{state}</option>)}
        </Field>
        <Link to={choosing()}>All queues</Link>
        <Link to={{...choosing(), strays: "1"}}>In no queue</Link>
      </div>
      <Answer of={query}>{(summary) => <JobTable summary={summary} />}</Answer>
    </section>
  );
}
