import {useEffect, useId, useReducer} from "preact/hooks";

// Every choice lives in the address, and nowhere else. So Back, a reload and a shared link all give the same view.

const current = () => Object.fromEntries(new URLSearchParams(location.hash.slice(1)));

function addressWith(changes) {
  const kept = Object.entries({...current(), ...changes}).filter(([, value]) => value);
  return `#${new URLSearchParams(kept)}`;
}

// What is typed replaces the entry in the history, or Back would undo it letter by letter.
export function go(changes, {isTyped} = {}) {
  location[isTyped ? "replace" : "assign"](addressWith(changes));
  dispatchEvent(new Event("hashchange"));
}

export function useAddress() {
  const [, redraw] = useReducer((count) => count + 1, 0);
  useEffect(() => {
    addEventListener("hashchange", redraw);
    redraw();
    return () => removeEventListener("hashchange", redraw);
  }, []);
  return current();
}

export function Link({to, children, ...properties}) {
  useAddress();
  return <a href={addressWith(to)} {...properties}>{children}</a>;
}

// A text field, a checkbox or a select that is bound to one parameter. A change also clears `resets`.
export function Field({label, ...properties}) {
  const id = useId();
  return label ? <label for={id} class={properties.type}><span>{label}</span><Control id={id} {...properties} /></label> : <Control {...properties} />;
}

function Control({name, resets = {}, fallback = "", type, children, ...properties}) {
  const value = useAddress()[name] ?? fallback;
  if (children) return <select value={value} onChange={({target}) => go({[name]: target.value, ...resets})} {...properties}>{children}</select>;
  if (type === "checkbox") return <input type={type} checked={Boolean(value)} onChange={({target}) => go({[name]: target.checked && "1", ...resets})} {...properties} />;
  if (type === "date") return <input type={type} value={value} onChange={({target}) => go({[name]: target.value, ...resets})} {...properties} />;
  return <input type={type} value={value} onInput={({target}) => go({[name]: target.value, ...resets}, {isTyped: Boolean(value)})} {...properties} />;
}
