import {QueryClientProvider} from "@tanstack/preact-query";
import {render} from "preact";
import {Link, useAddress} from "./dashboard/address.jsx";
import {Explanation} from "./dashboard/explanation.jsx";
import {Jobs} from "./dashboard/jobs.jsx";
import {Promises} from "./dashboard/promises.jsx";
import {Queues} from "./dashboard/queues.jsx";
import {Racks} from "./dashboard/racks.jsx";
import {client, useStatus} from "./dashboard/server.jsx";
import {Shadow} from "./dashboard/shadow.jsx";
import {Usage} from "./dashboard/usage.jsx";
import {Capacity, UseOverTime} from "./dashboard/use.jsx";
import {Workers} from "./dashboard/workers.jsx";

const views = {"": "Queues", racks: "Racks", promises: "Promises", usage: "Usage"};

function Header({view, status, isStale, refusal}) {
  const notes = [
    status?.seesAll === false && `You see ${status.namespaces.length === 1 ? "namespace" : "the namespaces"} ${status.namespaces.join(", ")}.`,
    status?.role === "follower" && "This replica does not lead. It shows the same cluster.",
  ];
  return (
    <>
      <header>
        <h1>oncue</h1>
        <nav>
          {Object.entries(views).map(([name, label]) => (
            <Link key={name} to={{view: name, namespace: "", name: "", of: ""}} aria-current={name === view ? "page" : undefined}>{label}</Link>
          ))}
        </nav>
        <span id="state">{status && !isStale && `live, as of ${status.time}`}</span>
        <span>{notes.filter(Boolean).join(" ")}</span>
      </header>
      {isStale && (
        <div id="stale" role="alert">
          <b>This page is out of date.</b> {refusal || (status ? `oncue has not answered since ${status.time}.` : "oncue does not answer.")}
        </div>
      )}
    </>
  );
}

function Dashboard() {
  const address = useAddress();
  const connection = useStatus();
  const view = Object.hasOwn(views, address.view) ? address.view : "";
  const explanation = address.name && view !== "usage" && <Explanation />;
  return (
    <>
      <Header view={view} {...connection} />
      <main class={`${view || "queues"} ${connection.isStale ? "stale" : ""} ${explanation ? "explains" : ""} ${address.queue || explanation ? "narrowed" : ""}`}>
        {connection.status?.role === "shadow" && connection.status.seesAll && <Shadow />}
        {view === "" && <><div class="side"><Queues /><Workers />{address.queue ? <UseOverTime /> : <Capacity />}</div><Jobs /></>}
        {view === "racks" && <Racks />}
        {view === "promises" && <Promises />}
        {view === "usage" && <Usage hasWorkers={connection.status?.hasWorkers} />}
        {explanation}
      </main>
    </>
  );
}

render(<QueryClientProvider client={client}><Dashboard /></QueryClientProvider>, document.getElementById("page"));
