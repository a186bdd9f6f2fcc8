// biome-ignore-all lint/correctness/noUnusedVariables: the scripts that follow this one use them.

const byId = (id) => document.getElementById(id);

async function read(page, query) {
  const response = await fetch(`${location.origin}${location.pathname.replace(/[^/]*$/, page)}?${new URLSearchParams(query)}`);
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.message), {code: response.status});
  return body;
}

// Leaves the page alone if nothing is new, so that text can be selected.
function show(id, ...children) {
  const fresh = element("div", {}, ...children);
  if (!byId(id).firstChild?.isEqualNode(fresh)) byId(id).replaceChildren(fresh);
}

async function attempt(...steps) {
  try {
    for (const step of steps) await step();
    byId("state").textContent = `live, as of ${new Date().toLocaleTimeString()}`;
  } catch (error) {
    byId("state").textContent = `out of date: ${error.message}`;
  }
}
