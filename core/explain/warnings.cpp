#include "core/explain/warnings.hpp"

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/common/spelling.hpp"
#include "core/explain/blind_spots.hpp"
#include "core/explain/overview.hpp"
#include "core/explain/plain_reason.hpp"
#include "core/explain/workers.hpp"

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

void warn_about_workers(const ClusterView& view, std::vector<Warning>& warnings) {
  const auto require = [&](const Subject& referrer, const char* field, const Subject& named) {
    if (!view.surroundings.contains(named))
      warnings.push_back({referrer, field, absence_of(named, view), named});
  };
  for (const auto& [key, check] : view.catalog.checks) {
    if (!is_multikueue_check(*check)) continue;
    if (const auto name = config_name_of(*check); !name.empty()) {
      require({AdmissionCheck::kind, key}, "spec.parameters", {MultiKueueConfig::kind, {.name = name}});
    } else {
      warnings.push_back(
          {{AdmissionCheck::kind, key},
           "spec.parameters",
           "without a MultiKueueConfig the check is never active; name one, with apiGroup kueue.x-k8s.io"});
    }
  }
  for (const auto& config : view.all<MultiKueueConfig>()) {
    for (const auto& name : config->spec.clusters)
      require({MultiKueueConfig::kind, config->metadata.key()}, "spec.clusters",
              {MultiKueueCluster::kind, {.name = name}});
  }
}

/// Names such as rack-1 and rack-2, gpu-a100 and gpu-h100, or train-east and train-west, are meant to differ.
bool seems_a_slip_of(const std::string& name, const std::string& other) {
  const auto words_of = [](const std::string& text) {
    std::vector<std::string> words;
    return boost::split(words, text, boost::is_any_of("-."));
  };
  const auto own = words_of(name);
  const auto theirs = words_of(other);
  if (joined(own, "") == joined(theirs, "")) return name != other;
  if (own.size() != theirs.size()) return false;
  const auto [word, their_word] = std::ranges::mismatch(own, theirs);
  if (!std::equal(word + 1, own.end(), their_word + 1) ||
      std::ranges::any_of(*word + *their_word, boost::is_digit()) || likely_meant(*word, {*their_word}).empty())
    return false;
  const auto shorter = std::min(word->size(), their_word->size());
  return shorter >= 5 || (shorter >= 3 && (word->size() != their_word->size() ||
                                           std::ranges::is_permutation(*word, *their_word)));
}

/// A cohort needs no object, so a slip in its name silently makes another.
void warn_about_cohort_names(const ClusterView& view, std::vector<Warning>& warnings) {
  std::map<std::string, std::vector<Subject>> members;
  for (const auto& [key, cohort] : view.catalog.cohorts) members[key.name];
  for (const auto& [named, referrers] : view.catalog.referrers) {
    if (named.kind == Cohort::kind) members[named.key.name].assign(referrers.begin(), referrers.end());
  }
  for (const auto& [name, own] : members) {
    if (view.catalog.cohorts.contains({.name = name})) continue;
    std::vector<std::string_view> others;
    for (const auto& [other, theirs] : members) {
      const bool is_likelier = view.catalog.cohorts.contains({.name = other}) ||
                               std::pair(theirs.size(), name) > std::pair(own.size(), other);
      if (is_likelier && seems_a_slip_of(name, other)) others.push_back(other);
    }
    const auto meant = others.empty() ? "" : others.front();
    for (const auto& member : meant.empty() ? std::vector<Subject>{} : own)
      warnings.push_back(
          {member, member.kind == Cohort::kind ? "spec.parentName" : "spec.cohortName",
           fmt::format("cohort \"{}\" shares no quota with cohort \"{}\"; did you mean that one?", name,
                       meant)});
  }
}

/// The ClusterQueue or Cohort with the largest nominal quota.
Subject largest_holder_of(const FlavorCapacity& capacity, const Catalog& catalog) {
  std::pair<Quantity, Subject> largest;
  const auto consider = [&]<class T>(const Objects<T>& objects) {
    for (const auto& [key, object] : objects) {
      for (const auto& group : object->spec.resource_groups) {
        const auto* flavor = named(group.flavors, capacity.flavor);
        const auto* quota = flavor ? named(flavor->resources, capacity.resource) : nullptr;
        if (quota && quota->nominal_quota > largest.first) largest = {quota->nominal_quota, {T::kind, key}};
      }
    }
  };
  consider(catalog.cluster_queues);
  consider(catalog.cohorts);
  return largest.second;
}

/// Only if the files have Nodes.
void warn_about_nodes(const ClusterView& view, std::vector<Warning>& warnings) {
  constexpr std::int64_t far_above = 2;
  Resources on_any_node;
  for (const auto& node : view.all<Node>()) add(on_any_node, node->status.allocatable);
  for (const auto& [key, flavor] : view.catalog.flavors) {
    if (nodes_of(view, *flavor).empty())
      warnings.push_back({{ResourceFlavor::kind, key},
                          "spec.nodeLabels",
                          "no Node in these files has these labels; check them, unless its Nodes come later"});
  }
  for (const auto& each : capacity_of(overview_of(view.catalog), view)) {
    // A resource that no Node has may be credits or a mapped device. GPUs, though, lack their device plugin.
    const bool is_of_nodes =
        on_any_node.contains(each.resource) ||
        (!on_any_node.empty() && each.resource.ends_with("/gpu") &&
         view.configuration.resources.device_class_mappings.empty() &&
         view.configuration.resources.transformations.empty() && view.all<DeviceClass>().empty());
    if (each.nodes == 0 || !is_of_nodes || each.quota.is_zero() || each.quota < each.allocatable * far_above)
      continue;
    warnings.push_back(
        {largest_holder_of(each, view.catalog), "spec.resourceGroups",
         fmt::format("the quotas for {} in flavor {} add up to {}, but its Nodes in these files have "
                     "only {}; lower the quota, or admitted jobs will find no Node",
                     each.resource, each.flavor, each.quota.text(), each.allocatable.text())});
  }
}

void warn_about_work(const ClusterView& view, Time now, std::vector<Warning>& warnings) {
  // If a flavor has a Topology but the files have no Nodes, its workloads would be reported as never fitting.
  const bool lacks_nodes = bears_on_decisions(Node::kind, view) && view.all<Node>().empty();
  std::map<std::tuple<Key, Ref<Footprint>, std::optional<std::int32_t>>, std::string> verdicts;
  for (const auto& [key, listed] : view.workloads) {
    const Subject queue{LocalQueue::kind, {key.namespace_, listed.workload->spec.queue_name}};
    const auto state = view.state_of(listed);
    const auto* pending = std::get_if<PendingWorkload>(&state);
    if (!view.surroundings.contains(queue)) {
      warnings.push_back({{Workload::kind, key}, "", absence_of(queue, view), queue});
    } else if (is_never_dispatched(view, *listed.workload)) {
      warnings.push_back({{Workload::kind, key},
                          "spec.managedBy",
                          "it would never run, because its ClusterQueue has no MultiKueue admission check; "
                          "remove this field"});
    } else if (pending && !lacks_nodes) {
      const auto [verdict, is_new] =
          verdicts.try_emplace({queue.key, pending->footprint, pending->limit.named});
      if (is_new)
        verdict->second = why_it_never_fits(idle_outlook_of(view, *pending, now), view, *pending->footprint);
      if (!verdict->second.empty())
        warnings.push_back({{Workload::kind, key}, "", "it can never fit: " + verdict->second});
    }
  }
}

}  // namespace

std::vector<Warning> warnings_about(const ClusterView& view, Time now) {
  std::vector<Warning> warnings;
  warn_about_queues(view, warnings);
  warn_about_cohort_names(view, warnings);
  warn_about_workers(view, warnings);
  if (!view.all<Node>().empty()) warn_about_nodes(view, warnings);
  if (!view.catalog.local_queues.empty()) warn_about_work(view, now, warnings);
  return warnings;
}

}  // namespace oncue
