import {Answer, useAnswer} from "./server.jsx";
import {column, Table} from "./table.jsx";

const columns = [
  column("since", "Since", (each) => each.since, {class: "wide tight"}),
  column("lasting", "Duration", (each) => Number(each.lasting), {cell: (each) => <span class={each.lasting ? "warm" : "faint"}>{each.lasting ? "lasting" : "timing"}</span>}),
  column("kind", "Kind", (each) => each.kind.replace("_", " "), {class: "wide"}),
  column("subject", "Object", (each) => each.subject, {class: "name"}),
  column("message", "Difference", null, {cell: (each) => each.message, class: "name"}),
];

export function Shadow() {
  return (
    <section class="across">
      <h2>Shadow mode: where oncue differs from Kueue</h2>
      <Answer of={useAnswer("shadow")}>{({safe, verdict, differences}) => (
        <>
          <p class={safe === false ? "warm" : ""}><b>{verdict}</b></p>
          <Table name="s" label="Differences" pageSize={10} data={differences} columns={columns} empty="" />
        </>
      )}</Answer>
    </section>
  );
}
