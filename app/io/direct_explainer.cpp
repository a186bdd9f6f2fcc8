#include "app/io/direct_explainer.hpp"

#include "actors/runtime/systems.hpp"
#include "actors/simulation/forecast.hpp"
#include "app/io/manifest_view.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/blind_spots.hpp"
#include "core/explain/json_output.hpp"
#include "core/explain/supposed_jobs.hpp"
#include "core/explain/unqueued.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {

DirectExplainer::DirectExplainer(ClusterReader& reader, std::string home, const std::string& configuration,
                                 std::string note)
    : reader_(reader),
      home_(std::move(home)),
      note_(std::move(note)),
      view_{reader.configuration(configuration)} {
  reader.load(view_, home_);
  // Without a Topology they decide nothing, but they lead to Workloads, and tell of failed Nodes.
  if (!bears_on_decisions(Pod::kind, view_)) {
    for (const auto& [kind, scope] : {std::pair(Pod::kind, home_), {Node::kind, ""}}) {
      for (const auto& object : reader.try_list(kind, scope).value_or(std::vector<Object>{}))
        view_.observe({object});
    }
  }
  now_ = wall_clock();
}

std::optional<Json> DirectExplainer::explain(const std::string& kind, const std::string& name) {
  const Key key{home_, name};
  if (const auto target = find_target(view_, kind, key)) return explanation_of(target->workload, target, false);
  if (!reader_.may_list(Workload::kind, home_)) return std::nullopt;
  const auto job = means_kind(kind, Job::kind) ? value_of(view_.jobs, key) : nullptr;
  if (job) cover_priority_class_of(encode(job, Part::AllButStatus));
  if (const auto unqueued = why_unqueued(view_, kind, key)) return as_json(*unqueued);
  if (!job) return std::nullopt;
  return explanation_of(add_job(job, view_), std::nullopt, false);
}

Json DirectExplainer::explain(const std::vector<Manifest>& manifests) {
  for (const auto& manifest : manifests) cover_priority_class_of(manifest.document);
  const auto keys = suppose(manifests, home_, view_, now_, [&](std::size_t index, const Remark& remark) {
    stop_at_error(manifests[index].remark(remark.problem, remark.level));
  });
  return each_of(keys, [&](const Key& key) { return explanation_of(key, std::nullopt, true); });
}

void DirectExplainer::cover_priority_class_of(const Json& job) {
  const auto& name = text_of(member(at_path(job, "metadata.labels"), names::priority_class_label));
  if (name.empty() || reader_.saw_all(WorkloadPriorityClass::kind)) return;
  view_.observe({share(WorkloadPriorityClass{{.name = name}})});
  has_guessed_priority_ = true;
}

Json DirectExplainer::explanation_of(const Key& key, const std::optional<ExplainTarget>& target,
                                     bool is_supposed) {
  load_order(view_.cluster_queue_of(*view_.workloads.at(key).workload));
  auto visibility = cover_blind_spots(view_, [&](std::string_view kind) { return reader_.saw_all(kind); });
  if (has_guessed_priority_) visibility = std::min(visibility, Visibility::Quota);
  auto explanation = explain_and_forecast(view_, key, now_, visibility);
  explanation.target = target;
  explanation.is_supposed = is_supposed;
  explanation.is_configuration_guessed = reader_.has_guessed_configuration();
  explanation.notes = reader_.notes();
  if (!explanation.notes.empty() && !note_.empty()) explanation.notes.push_back(note_);
  if (visibility != Visibility::Whole) take_position(explanation);
  if (explanation.eviction && !explanation.eviction->time) take_eviction_time(explanation);
  return as_json(explanation, Naming(view_), now_);
}

Json DirectExplainer::pending_in(const std::string& queue_path) {
  return member(reader_.get(fmt::format("/apis/{}/{}/{}/pendingworkloads?limit=100000",
                                        kueue_visibility().group, kueue_visibility().versions[0], queue_path)),
                "items");
}

/// Takes the order of pending workloads from the visibility API. `creationTimestamp` has whole seconds, so the
/// objects alone do not show which came first.
void DirectExplainer::load_order(const std::string& cluster_queue) {
  std::map<std::uint64_t, ClusterView::Listed*> newcomers;
  for (auto& [key, listed] : view_.workloads) {
    if (listed.workload->metadata.resource_version == Version{}) newcomers[listed.arrival] = &listed;
  }
  for (const auto& item : pending_in("clusterqueues/" + percent_encoded(cluster_queue))) {
    if (auto* listed = lookup(view_.workloads, key_in(item))) listed->arrival = ++view_.last_arrival;
  }
  for (const auto& entry : newcomers) entry.second->arrival = ++view_.last_arrival;
}

void DirectExplainer::take_position(Explanation& explanation) {
  const auto key = explanation.key();
  const auto path = fmt::format("namespaces/{}/localqueues/{}", percent_encoded(key.namespace_),
                                percent_encoded(explanation.workload->spec.queue_name));
  for (const auto& item : pending_in(path)) {
    if (key_in(item) == key) explanation.position = item.value("positionInClusterQueue", std::size_t{0}) + 1;
  }
}

void DirectExplainer::take_eviction_time(Explanation& explanation) {
  const auto& metadata = explanation.workload->metadata;
  const auto events =
      member(reader_.get(path_of(*find_kind(Event::kind), {metadata.namespace_}) +
                         "?fieldSelector=involvedObject.uid%3D" + percent_encoded(metadata.uid)),
             "items");
  for (const auto& event : events) {
    const auto* field = member(event, "lastTimestamp").is_null() ? "eventTime" : "lastTimestamp";
    if (const auto time = parse_time(text_of(member(event, field))))
      explanation.eviction->learn_time(text_of(member(event, "reason")), *time);
  }
}

}  // namespace oncue
