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

void doubt_queues(const ClusterView& view, std::vector<Doubt>& doubts) {
  for (const auto& [subject, object] : view.surroundings) {
    for (const auto& named : references(object)) {
      // A cohort exists by being named.
      if (named.kind != Cohort::kind && !view.surroundings.contains(named))
        doubts.push_back({subject, field_that_names(named.kind), absence_of(named, view), named});
    }
    if (const auto queue = Change{object}.as<ClusterQueue>(); queue && !queue->spec.namespace_selector)
      doubts.push_back(
          {subject, "spec.namespaceSelector", "without it no namespace may use the queue; write {} for all"});
  }
}

void doubt_work(const ClusterView& view, Time now, std::vector<Doubt>& doubts) {
  // Without nodes, nothing could be placed.
  const bool lacks_nodes =
      bears_on_decisions(Node::kind, view) &&
      std::ranges::none_of(view.surroundings, [](const auto& each) { return each.first.kind == Node::kind; });
  std::map<std::pair<Key, Ref<Footprint>>, std::string> verdicts;
  for (const auto& [key, listed] : view.workloads) {
    const Subject queue{LocalQueue::kind, {key.namespace_, listed.workload->spec.queue_name}};
    const auto standing = view.standing_of(listed);
    const auto* applicant = std::get_if<Applicant>(&standing);
    if (!view.surroundings.contains(queue)) {
      doubts.push_back({{Workload::kind, key}, "", absence_of(queue, view), queue});
    } else if (applicant && !lacks_nodes) {
      const auto [verdict, is_new] = verdicts.try_emplace({queue.key, applicant->footprint});
      if (is_new) verdict->second = why_it_never_fits(view, *applicant, now);
      if (!verdict->second.empty())
        doubts.push_back({{Workload::kind, key}, "", "it can never fit: " + verdict->second});
    }
  }
}

}  // namespace

std::vector<Doubt> doubts_about(const ClusterView& view, Time now) {
  std::vector<Doubt> doubts;
  doubt_queues(view, doubts);
  if (!view.catalog.local_queues.empty()) doubt_work(view, now, doubts);
  return doubts;
}

}  // namespace oncue
