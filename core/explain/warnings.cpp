#include "core/explain/warnings.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/common/spelling.hpp"
#include "core/explain/blind_spots.hpp"
#include "core/explain/trial.hpp"

namespace oncue {
namespace {

std::string absence_of(const Subject& missing, const ClusterView& view) {
  std::vector<std::string_view> names;
  for (auto at = view.surroundings.lower_bound({missing.kind, {missing.key.namespace_}});
       at != view.surroundings.end() && at->first.kind == missing.kind &&
       at->first.key.namespace_ == missing.key.namespace_;
       ++at)
    names.emplace_back(at->first.key.name);
  const auto meant = likely_meant(missing.key.name, names);
  return fmt::format(
      "{} is not in these files; {}", missing.text(),
      meant.empty() ? "add it, unless the cluster has it" : fmt::format("did you mean \"{}\"?", meant));
}

const char* field_that_names(std::string_view kind) {
  if (kind == ResourceFlavor::kind) return "spec.resourceGroups";
  if (kind == AdmissionCheck::kind) return "spec.admissionChecksStrategy";
  return kind == Topology::kind ? "spec.topologyName" : "spec.clusterQueue";
}

void warn_about_time_policy(const ClusterQueue& queue, const TimePolicy& policy,
                            std::vector<Warning>& warnings) {
  const auto warn = [&](const char* text) {
    warnings.push_back({{ClusterQueue::kind, queue.metadata.key()}, "metadata.annotations", text});
  };
  if (policy.ageing_step > Duration{} && policy.min_run_time == Duration{} &&
      queue.spec.preemption.within_cluster_queue != PreemptionPolicy::Never)
    warn(
        "a workload that oncue/ageing-step lets in is preempted at once by those that it passed; set "
        "oncue/min-run-time");
  if (!policy.allows_limit(std::chrono::floor<Seconds>(policy.default_time_limit)))
    warn(
        "with what it inherits, oncue/default-time-limit is above oncue/max-time-limit, so the latter is the "
        "default");
  if (!policy.backfills && queue.metadata.annotations.contains("oncue/promise-after"))
    warn("oncue/promise-after has no effect without oncue/backfill: Easy");
}

void warn_about_queues(const ClusterView& view, std::vector<Warning>& warnings) {
  for (const auto& [subject, object] : view.surroundings) {
    for (const auto& named : references(object)) {
      // A cohort needs no Cohort object.
      if (named.kind != Cohort::kind && !view.surroundings.contains(named))
        warnings.push_back({subject, field_that_names(named.kind), absence_of(named, view), named});
    }
    const auto queue = Change{object}.as<ClusterQueue>();
    if (queue) warn_about_time_policy(*queue, view.catalog.time_policy(*queue), warnings);
    if (queue && !queue->spec.namespace_selector)
      warnings.push_back(
          {subject, "spec.namespaceSelector", "without it no namespace may use the queue; write {} for all"});
  }
}

void warn_about_work(const ClusterView& view, Time now, std::vector<Warning>& warnings) {
  // If a flavor has a Topology but the files have no Nodes, its workloads would be reported as never fitting.
  const bool lacks_nodes =
      bears_on_decisions(Node::kind, view) &&
      std::ranges::none_of(view.surroundings, [](const auto& each) { return each.first.kind == Node::kind; });
  std::map<std::tuple<Key, Ref<Footprint>, std::optional<std::int32_t>>, std::string> verdicts;
  for (const auto& [key, listed] : view.workloads) {
    const Subject queue{LocalQueue::kind, {key.namespace_, listed.workload->spec.queue_name}};
    const auto state = view.state_of(listed);
    const auto* pending = std::get_if<PendingWorkload>(&state);
    if (!view.surroundings.contains(queue)) {
      warnings.push_back({{Workload::kind, key}, "", absence_of(queue, view), queue});
    } else if (pending && !lacks_nodes) {
      const auto [verdict, is_new] =
          verdicts.try_emplace({queue.key, pending->footprint, pending->limit.named});
      if (is_new) verdict->second = why_it_never_fits(view, *pending, now);
      if (!verdict->second.empty())
        warnings.push_back({{Workload::kind, key}, "", "it can never fit: " + verdict->second});
    }
  }
}

}  // namespace

std::vector<Warning> warnings_about(const ClusterView& view, Time now) {
  std::vector<Warning> warnings;
  warn_about_queues(view, warnings);
  if (!view.catalog.local_queues.empty()) warn_about_work(view, now, warnings);
  return warnings;
}

}  // namespace oncue
