import {useEffect} from "preact/hooks";
import {go, Link, useAddress} from "./address.jsx";
import {Answer, useAnswer} from "./server.jsx";

const closing = {namespace: "", name: "", of: ""};

function Paragraph({heading, lines, isFirst}) {
  const Heading = isFirst ? "h2" : "h3";
  return (
    <>
      <Heading>{heading}</Heading>
      {lines.map((line, index) => <p key={line} class={line.startsWith(" ") ? "detail" : isFirst && index < 2 ? "lead" : ""}>{line.trim()}</p>)}
    </>
  );
}

function Details({text, history = [], time}) {
  return (
    <>
      {text.map((paragraph, index) => <Paragraph key={paragraph.heading} {...paragraph} isFirst={index === 0} />)}
      {history.length > 0 && <h3>History</h3>}
      <ol class="history">
        {history.map((entry) => (
          <li key={`${entry.time} ${entry.what} ${entry.message}`}>
            <time class="faint">{entry.time}</time> <b>{entry.what}</b> <span>{entry.message}</span>
          </li>
        ))}
      </ol>
      <p class="faint small">As of {time}</p>
    </>
  );
}

export function Explanation() {
  const {namespace, name, of: kind} = useAddress();
  const query = useAnswer("workload", {namespace, name, kind}, {every: 3000, patience: 60_000});
  useEffect(() => {
    const close = ({key}) => key === "Escape" && go(closing);
    addEventListener("keydown", close);
    return () => removeEventListener("keydown", close);
  }, []);
  return (
    <section id="explanation" aria-label="The chosen job">
      <Link to={closing} class="close">Close</Link>
      {query.data === undefined && <h2>{namespace}/{name}</h2>}
      <Answer of={query}>{(answer) => <Details {...answer} />}</Answer>
    </section>
  );
}
