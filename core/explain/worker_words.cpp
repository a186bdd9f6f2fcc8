#include "core/explain/worker_words.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/phrases.hpp"

namespace oncue {
namespace {

using Stage = Whereabouts::Stage;

Summary offered_summary(const Explanation& explanation) {
  const auto& nominated = explanation.workload->status.nominated_cluster_names;
  return {"has its quota, and waits for a worker cluster",
          nominated.empty() ? "it is not offered to any worker at present"
                            : fmt::format("it is offered to {}, which {} not admitted it yet",
                                          listed_with_and(nominated), nominated.size() == 1 ? "has" : "have"),
          "unknown: this cluster does not see the workers' queues"};
}

std::string fate_on_lost_worker(const Explanation& explanation, Time now) {
  const auto& place = *explanation.whereabouts;
  const auto& name = place.worker.name;
  if (explanation.is_configuration_guessed) return "unknown: that depends on multiKueue.workerLostTimeout";
  if (!place.given_up_at) return fmt::format("it keeps its quota until {} is back, or is declared gone", name);
  return fmt::format("unless {} is back first, it {} {}", name,
                     place.stage == Stage::Stopping ? "gives its quota back" : "is queued again",
                     *place.given_up_at > now ? "at " + format_upcoming(*place.given_up_at, now) : "now");
}

Summary summary_on_worker(Summary local, const Explanation& explanation) {
  const auto& place = *explanation.whereabouts;
  const auto& name = place.worker.name;
  switch (place.stage) {
    case Stage::Starting:
      return {"is being started on worker " + name,
              name + (place.notes.empty() ? " has admitted it first" : " is chosen, but has not taken its job"),
              "once its job is created there"};
    case Stage::Stopping:
      return {"is being stopped on worker " + name, std::move(local.why),
              fmt::format("it keeps its quota until its pods on {} have gone", name)};
    default: break;
  }
  // Such as "is running on worker east, but is being preempted".
  local.what.insert(std::min(local.what.find(','), local.what.size()), " on worker " + name);
  return local;
}

Paragraph advice_on(const Explanation& explanation) {
  const auto& place = *explanation.whereabouts;
  const auto& name = place.worker.name;
  Paragraph advice{"What to do"};
  if (place.is_worker_lost() && place.worker.reason == "BadKubeConfig") {
    advice.lines = {
        fmt::format("The job may well be running. An operator must mend the worker's kubeconfig: kubectl "
                    "describe multikueuecluster {}",
                    name)};
  } else if (place.is_worker_lost()) {
    advice.lines = {
        fmt::format("An operator can see what fails with: kubectl describe multikueuecluster {}", name),
        fmt::format("Once sure that no job runs there: kubectl annotate multikueuecluster {} {}=true", name,
                    names::gone_annotation)};
  } else if (place.stage == Stage::Offered && !explanation.workload->status.nominated_cluster_names.empty()) {
    advice.lines = {
        fmt::format("A worker that runs oncue says more. With its kubeconfig: oncue explain workload/{} -n {}",
                    explanation.key().name, explanation.key().namespace_)};
  }
  return advice;
}

Paragraph worker_paragraph(const Whereabouts& place) {
  const auto& name = place.worker.name;
  Paragraph paragraph{"Worker " + name};
  if (place.stage == Stage::Running)
    paragraph.lines.emplace_back("Its Pods and their logs are there, not in this cluster");
  if (place.is_fenced && place.stage != Stage::Finished)
    paragraph.lines.push_back(
        *place.is_fenced
            ? fmt::format("It is fenced: if {} is cut off, it stops the job before that is dispatched again",
                          name)
            : fmt::format(
                  "It is not fenced: if {} is cut off for longer than workerLostTimeout, the job may run twice",
                  name));
  return paragraph;
}

Paragraph copy_paragraph(const Explanation& explanation, Time now) {
  const auto& copy = *explanation.workload;
  Paragraph paragraph{
      "It is a manager's copy",
      {fmt::format("The manager with the origin \"{}\" has dispatched it here. Change or delete the job there",
                   value_of(copy.metadata.labels, names::origin_label))}};
  if (const auto expiry = explanation.phase == Phase::Finished ? std::nullopt : lease_expiry(copy))
    paragraph.lines.push_back(
        *expiry > now
            ? fmt::format("Its lease ends at {}. It is stopped then, unless the manager has renewed that",
                          format_upcoming(*expiry, now))
            : fmt::format("Its lease expired at {}, so the manager may run the job elsewhere",
                          format_past(*expiry, now)));
  return paragraph;
}

}  // namespace

Summary dispatched_summary(Summary local, const Explanation& explanation, Time now) {
  const auto& place = *explanation.whereabouts;
  const auto& worker = place.worker;
  if (place.stage == Stage::Offered) return offered_summary(explanation);
  if (place.stage != Stage::Finished && worker.link == WorkerHealth::Link::Gone)
    return {fmt::format("is being taken off worker {}", worker.name), worker.name + " is declared gone",
            "it gives its quota back at once, or once its pods have gone if that worker can still be reached"};
  if (!place.is_worker_lost()) return summary_on_worker(std::move(local), explanation);
  return {fmt::format("{} on worker {}, which is unreachable",
                      place.stage == Stage::Stopping ? "is to be stopped" : "was last seen", worker.name),
          fmt::format("{}the connection was lost at {} ({})",
                      place.stage == Stage::Stopping ? local.why + "; " : "", format_past(*worker.since, now),
                      worker.reason),
          fate_on_lost_worker(explanation, now)};
}

Summary undispatched_summary(const Explanation& explanation) {
  return {
      explanation.is_supposed ? "would never run" : "will never run",
      fmt::format(
          "its spec.managedBy leaves it to MultiKueue, but ClusterQueue {} has no MultiKueue admission check",
          explanation.cluster_queue),
      "never, as things are. Submit it without spec.managedBy, or to a queue that has such a check"};
}

std::vector<std::string> worker_lines(const Whereabouts& whereabouts, const Naming& naming) {
  std::vector<std::string> lines;
  lines.reserve(whereabouts.notes.size());
  for (const auto& [clusters, why] : whereabouts.notes)
    lines.push_back(joined(clusters, ", ") + ": " + naming.censored(why));
  return lines;
}

std::vector<Paragraph> worker_paragraphs(const Explanation& explanation, const Naming& naming, Time now) {
  std::vector<Paragraph> paragraphs;
  if (const auto& place = explanation.whereabouts)
    paragraphs = {{"Why no worker has taken it", worker_lines(*place, naming)},
                  worker_paragraph(*place),
                  advice_on(explanation)};
  if (is_copy(explanation.workload->metadata)) paragraphs.push_back(copy_paragraph(explanation, now));
  return paragraphs;
}

}  // namespace oncue
