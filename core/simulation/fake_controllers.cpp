#include "core/simulation/fake_controllers.hpp"

#include <fmt/core.h>

#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/job_kinds/described_job.hpp"
#include "core/jobs/pod_facts.hpp"
#include "core/model/multikueue.hpp"
#include "core/schema/codec.hpp"
#include "core/simulation/fake_pods.hpp"

namespace oncue {
namespace {

/// On a simulated Pod: a digest of its owner's UID and its template.
constexpr auto revision_annotation = "play.oncue/revision";

Pod model_of(const JobOutline& job, const PodSet& pod_set) {
  const auto& [metadata, spec, verbatim] = pod_set.template_;
  Pod model{{.namespace_ = job.metadata().namespace_,
             .labels = metadata.labels,
             .annotations = metadata.annotations,
             .owner_references = {controlled_by(job.api_version, job.kind(), job.metadata())}},
            spec};
  model.metadata.annotations[revision_annotation] =
      short_digest(job.metadata().uid + to_text(encode(pod_set.template_)));
  return model;
}

/// Of the jobs that can be suspended, only elastic ones get Pods, since their size shows in nothing else.
std::vector<Pod> pods_of_elastic_job(const JobOutline& job) {
  std::vector<Pod> pods;
  if (!job.elastic || job.dispatched || job.suspended || job.ending || job.metadata().deletion_timestamp)
    return pods;
  const auto prefix = fmt::format("{}-{}", job.metadata().name, short_digest(job.metadata().uid));
  for (const auto& pod_set : job.pod_sets) {
    auto model = model_of(job, pod_set);
    // An edit of the template does not replace the Pods that run.
    model.metadata.annotations[revision_annotation] = short_digest(job.metadata().uid);
    for (std::int32_t index = 0; index < pod_set.count && std::ssize(pods) < most_played_pods; ++index)
      pods.emplace_back(model).metadata.name = fmt::format("{}-{}-{}", prefix, pod_set.name, index);
  }
  return pods;
}

std::vector<Pod> pods_of(const JobKind& kind, const SetOutline& set) {
  if (!kind.gate) return pods_of_elastic_job(set);
  std::vector<Pod> pods;
  if (set.pod_sets.empty() || set.metadata().deletion_timestamp) return pods;
  const auto& [each_pod, groups, group_label, set_label] = *kind.gate;
  const auto index_label = set.pod_sets.back().topology_request.value_or(TopologyRequest{}).pod_index_label;
  for (std::int32_t group = 0; group < set.groups && std::ssize(pods) < most_played_pods; ++group) {
    const auto prefix =
        group_label.empty() ? set.metadata().name : fmt::format("{}-{}", set.metadata().name, group);
    std::int32_t index = 0;
    for (const auto& pod_set : set.pod_sets) {
      auto model = model_of(set, pod_set);
      if (!group_label.empty())
        model.metadata.labels.insert({{set_label, set.metadata().name}, {group_label, std::to_string(group)}});
      for (auto left = pod_set.count; left > 0 && std::ssize(pods) < most_played_pods; --left, ++index) {
        auto& pod = pods.emplace_back(model).metadata;
        pod.name = fmt::format("{}-{}", prefix, index);
        if (!index_label.empty()) pod.labels[index_label] = std::to_string(index);
      }
    }
  }
  return pods;
}

/// A manager's copy of a simulated Pod has the annotation too, but no owner on this cluster.
bool is_played(const Pod& pod) {
  return pod.metadata.annotations.contains(revision_annotation) && !is_copy(pod.metadata);
}

}  // namespace

std::vector<std::string_view> FakeControllers::kinds() const {
  std::vector<std::string_view> names;
  for (const auto& kind : kinds_.all()) {
    names.push_back(lasting_name(kind->resource.name));
    for (const auto& other : kind->reads) names.push_back(lasting_name(other.name));
  }
  return names;
}

void FakeControllers::note_hold(const Change& change, bool held, Time now) {
  const auto subject = subject_of(change.object);
  if (change.deleted) return (void)started_.erase(subject);
  const auto& uid = metadata_of(change.object).uid;
  auto& known = started_[subject];
  if (known.uid != uid || known.held != held) known = {uid, held, now};
}

std::vector<Subject> FakeControllers::observe(const Change& change, Time now) {
  const auto subject = subject_of(change.object);
  std::vector touched{subject};
  if (const auto pod = change.as<Pod>()) {
    if (!is_managed(*pod) && !is_played(*pod) && !wanted_.contains(subject.key)) return {};
    change.apply_to(pods_);
    note_hold(change, !pod->spec.scheduling_gates.empty(), now);
    const auto* owner = is_played(*pod) ? pod->metadata.controller() : nullptr;
    if (owner) touched.push_back({lasting_name(owner->kind), {subject.key.namespace_, owner->name}});
    return touched;
  }
  const auto object = change.as<OtherObject>();
  const auto before = value_of(others_, subject);
  change.deleted ? (void)others_.erase(subject) : (void)others_.insert_or_assign(subject, object);
  const auto* kind = kinds_.named(subject.kind);
  if (kind && !kind->gate)
    note_hold(change, at_pointer(parse_json(object->content), kind->suspend) == true, now);
  const bool is_edited =
      change.deleted || !before || before->metadata.generation != object->metadata.generation;
  if (kind && (kind->gate ? is_edited : kind->elastic && is_elastic(object->metadata)))
    refresh_wanted_pods(subject, touched);
  return touched;
}

void FakeControllers::refresh_wanted_pods(const Subject& owner, std::vector<Subject>& touched) {
  for (const auto& key : value_of(wanted_by_owner_, owner)) {
    wanted_.erase(key);
    touched.push_back({Pod::kind, key});
  }
  wanted_by_owner_.erase(owner);
  const auto object = value_of(others_, owner);
  if (!object) return;
  const auto& kind = *kinds_.named(owner.kind);
  for (auto& pod : pods_of(kind, DescribedJob(kind, object, others_).outline(configuration_))) {
    const auto key = wanted_by_owner_[owner].emplace_back(pod.metadata.key());
    wanted_[key] = std::move(pod);
    touched.push_back({Pod::kind, key});
  }
}

SimulatedStep FakeControllers::play_pod(const Key& key, Time now) const {
  const auto pod = value_of(pods_, key);
  const auto* wanted = lookup(wanted_, key);
  if (!pod) return wanted ? SimulatedStep{Create<Pod>{*wanted}} : SimulatedStep{};
  if (pod->metadata.deletion_timestamp) return {};
  const auto revision = [](const Pod& each) {
    return value_of(each.metadata.annotations, revision_annotation);
  };
  if (is_played(*pod) && (!wanted || pod->ended() || revision(*wanted) != revision(*pod)))
    return {Delete<Pod>{*pod}};
  if (pod->ended() || !pod->spec.scheduling_gates.empty()) return {};
  Stopwatch watch(pod->metadata, started_.at({Pod::kind, key}).since, now);
  auto next = *pod;
  next.status.phase = pod->status.phase == "Running" && watch.has_run() ? "Succeeded" : "Running";
  const bool ready = !next.ended() && watch.has_started();
  if (next.status.phase == pod->status.phase && ready == holds(pod->status.conditions, "Ready"))
    return {.reconcile_at = watch.reconcile_at};
  set_condition(next.status.conditions, "Ready", {ready}, now, pod->metadata.generation);
  return {SetStatus<Pod>{std::move(next)}};
}

SimulatedStep FakeControllers::play_set(const JobKind& kind, const Ref<OtherObject>& set) const {
  // Whether each replica is ready. A replica is a group of Pods or, for a kind without groups, one Pod.
  std::map<std::string, bool> replicas;
  for (const auto& key : value_of(wanted_by_owner_, Subject{set->own_kind, set->metadata.key()})) {
    const auto pod = value_of(pods_, key);
    if (!pod) continue;
    const auto& label = kind.gate->group_label;
    auto& ready = replicas.try_emplace(label.empty() ? key.name : value_of(pod->metadata.labels, label), true)
                      .first->second;
    ready = ready && holds(pod->status.conditions, "Ready");
  }
  auto next = with_replicas(*set, std::ssize(replicas),
                            std::ranges::count_if(replicas, [](const auto& each) { return each.second; }));
  return next.content == set->content ? SimulatedStep{}
                                      : SimulatedStep{SetStatus<OtherObject>{std::move(next)}};
}

SimulatedStep FakeControllers::next_step(const Subject& subject, Time now) const {
  if (subject.kind == Pod::kind) return play_pod(subject.key, now);
  const auto object = value_of(others_, subject);
  const auto* kind = object ? kinds_.named(subject.kind) : nullptr;
  if (!kind) return {};
  if (kind->gate) return play_set(*kind, object);
  const DescribedJob job(*kind, object, others_);
  const auto outline = job.outline(configuration_);
  if (outline.ending || outline.dispatched) return {};
  Stopwatch watch(object->metadata, started_.at(subject).since, now);
  std::string stage;
  if (outline.suspended) {
    if (!outline.active || watch.has_stopped()) stage = "stopped";
  } else if (watch.has_started()) {
    stage = watch.has_run() && outline.active && kind->play.contains("succeeded") ? "succeeded" : "running";
  }
  auto next = job.with_play_status(stage, now);
  return next ? SimulatedStep{SetStatus<OtherObject>{std::move(*next)}}
              : SimulatedStep{.reconcile_at = watch.reconcile_at};
}

}  // namespace oncue
