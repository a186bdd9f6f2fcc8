import {QueryClient, useQuery} from "@tanstack/preact-query";
import {useEffect, useState} from "preact/hooks";

const isBusy = (error) => error.code === 429;

export const client = new QueryClient({
  defaultOptions: {queries: {networkMode: "always", gcTime: 0, retry: (_, error) => isBusy(error), retryDelay: 1000}},
});

async function read(page, parameters, signal) {
  // The origin leaves out a password in the page's own address, which fetch would refuse.
  const given = Object.entries(parameters).filter(([, value]) => value);
  const response = await fetch(`${location.origin}${location.pathname.replace(/[^/]*$/, page)}?${new URLSearchParams(given)}`, {signal});
  const body = await response.json();
  if (!response.ok) throw Object.assign(new Error(body.message), {code: response.status});
  return body;
}

const lastDurations = new Map();

// One of the server's answers, kept fresh. The parameters are its key, so an answer can never be shown for another
// question. A request that is no longer wanted is aborted, which ends the server's work on it.
export function useAnswer(page, parameters = {}, {every = 2000, patience = 15_000, ...options} = {}) {
  return useQuery({
    queryKey: [page, parameters],
    queryFn: async ({signal}) => {
      const began = Date.now();
      const answer = await read(page, parameters, AbortSignal.any([signal, AbortSignal.timeout(patience)]));
      lastDurations.set(page, Date.now() - began);
      return answer;
    },
    // A slow answer is asked for less often, so that an open page costs the server little.
    refetchInterval: () => Math.min(Math.max(every, 4 * (lastDurations.get(page) ?? 0)), 5 * every),
    ...options,
  });
}

export const hasFailed = (query) => query.errorUpdatedAt > query.dataUpdatedAt;

// The server's status, and whether it has stopped answering. All else is read again as soon as it is back.
export function useStatus() {
  const query = useAnswer("status", {}, {patience: 4000, refetchInterval: 2000, retry: false});
  const [missed, setMissed] = useState();
  const {dataUpdatedAt} = query;
  useEffect(() => {
    const timer = setTimeout(() => setMissed(dataUpdatedAt), 6000);
    return () => clearTimeout(timer);
  }, [dataUpdatedAt]);
  const isStale = hasFailed(query) || missed === dataUpdatedAt;
  useEffect(() => {
    if (isStale) return () => client.invalidateQueries({predicate: ({queryKey}) => queryKey[0] !== "status"});
  }, [isStale]);
  return {status: query.data, isStale, refusal: [401, 403].includes(query.error?.code) ? query.error.message : ""};
}

// Shows an answer, or else that it is on its way or has failed.
export function Answer({of: query, children}) {
  const problem = query.error?.code ? query.error.message : "oncue does not answer";
  const isLoading = query.isPlaceholderData || (query.data === undefined && !hasFailed(query));
  return (
    <div aria-busy={isLoading} class={query.isPlaceholderData ? "loading" : ""}>
      {hasFailed(query) && <p class="problem" role="alert">{query.data === undefined ? problem : `This is out of date: ${problem}`}</p>}
      {query.data === undefined ? isLoading && <p class="faint" role="status">Loading…</p> : children(query.data)}
    </div>
  );
}
