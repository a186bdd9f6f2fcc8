#include "core/multicluster/workers.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

template <class T>
std::optional<T> with_activity(const T& object, const ConditionState& activity, Time now) {
  auto next = object;
  set_condition(next.status.conditions, names::active, activity, now, object.metadata.generation);
  return next.status.conditions == object.status.conditions ? std::nullopt : std::optional(std::move(next));
}

}  // namespace

bool Workers::observe(const Change& change) {
  if (const auto check = change.as<AdmissionCheck>())
    return Change{check, change.deleted || !is_multikueue_check(*check)}.apply_to(checks_);
  if (const auto cluster = change.as<MultiKueueCluster>())
    change.deleted ? (void)deleted_.insert(cluster->metadata.name)
                   : (void)deleted_.erase(cluster->metadata.name);
  return change.apply_to(clusters_) || change.apply_to(configs_);
}

void Workers::set_link(const std::string& cluster, std::optional<ConditionState> outcome) {
  outcome ? (void)links_.insert_or_assign(cluster, std::move(*outcome)) : (void)links_.erase(cluster);
}

void Workers::set_writing(const std::string& cluster, bool is_writing) {
  is_writing ? (void)writing_.insert(cluster) : (void)writing_.erase(cluster);
}

WorkerState Workers::state_of(const std::string& cluster, Time now) const {
  const auto* link = lookup(links_, cluster);
  const bool is_up = link && link->holds;
  const auto object = value_of(clusters_, Key{.name = cluster});
  // Without the right to list MultiKueue's kinds, or their definitions, there is no config either.
  if (!object) return {is_up, deleted_.contains(cluster) || (!configs_.empty() && now >= trusted_from_)};
  if (object->is_declared_gone()) return {is_up, link != nullptr};
  // The stored condition must be True before a lease is renewed. Otherwise, after a restart, the timeout would
  // count from a loss before that renewal.
  const auto* active =
      link && !writing_.contains(cluster) ? find_condition(object->status.conditions, names::active) : nullptr;
  if (!active || (active->status == "True") != is_up) return {};
  return is_up ? WorkerState{true} : WorkerState{.lost_since = active->last_transition_time};
}

const AdmissionCheckState* Workers::check_of(const Workload& workload) const {
  for (const auto& check : workload.status.admission_checks) {
    if (checks_.contains({.name = check.name})) return &check;
  }
  return nullptr;
}

const std::vector<std::string>& Workers::clusters_of(const std::string& check) const {
  static const std::vector<std::string> none;
  const auto object = value_of(checks_, Key{.name = check});
  const auto* config = object ? lookup(configs_, Key{.name = config_name_of(*object)}) : nullptr;
  return config ? (*config)->spec.clusters : none;
}

bool Workers::is_for_another(const Metadata& copy, const std::string& cluster) const {
  const auto* made_for = lookup(copy.annotations, names::worker_annotation);
  return made_for && *made_for != cluster && clusters_.contains({.name = *made_for});
}

std::optional<MultiKueueCluster> Workers::updated_cluster(const Key& key, Time now) const {
  const auto cluster = value_of(clusters_, key);
  const auto* link = lookup(links_, key.name);
  if (!cluster || !link) return std::nullopt;
  if (!cluster->is_declared_gone()) return with_activity(*cluster, *link, now);
  return with_activity(
      *cluster,
      {false, "DeclaredGone", fmt::format("Remove the annotation {} to use it again", names::gone_annotation)},
      now);
}

std::optional<AdmissionCheck> Workers::updated_check(const Key& key, Time now) const {
  const auto check = value_of(checks_, key);
  return check ? with_activity(*check, activity_of(*check), now) : std::nullopt;
}

ConditionState Workers::activity_of(const AdmissionCheck& check) const {
  const auto name = config_name_of(check);
  if (name.empty())
    return {false, "BadConfig",
            "spec.parameters must name a MultiKueueConfig, with the apiGroup kueue.x-k8s.io"};
  const auto config = value_of(configs_, Key{.name = name});
  if (!config) return {false, "BadConfig", fmt::format("There is no MultiKueueConfig {}", name)};
  std::vector<std::string> missing;
  std::vector<std::string> inactive;
  for (const auto& each : config->spec.clusters) {
    const auto cluster = value_of(clusters_, Key{.name = each});
    if (!cluster || !holds(cluster->status.conditions, names::active))
      (cluster ? inactive : missing).push_back(each);
  }
  std::vector<std::string> problems;
  if (!missing.empty()) problems.push_back(fmt::format("Missing clusters: [{}]", joined(missing, " ")));
  if (!inactive.empty()) problems.push_back(fmt::format("Inactive clusters: [{}]", joined(inactive, " ")));
  if (problems.empty()) return {true, "Active", "The admission check is active"};
  const bool has_any = missing.size() + inactive.size() < config->spec.clusters.size();
  return {has_any, has_any ? "SomeActiveClusters" : "NoUsableClusters", joined(problems, ", ")};
}

}  // namespace oncue
