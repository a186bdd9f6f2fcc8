#include "core/scheduling/forest.hpp"

#include <algorithm>
#include <set>

#include <fmt/core.h>

#include "core/model/lookup.hpp"

namespace oncue {
namespace {

class ForestPlanner {
 public:
  explicit ForestPlanner(const Catalog& catalog) : catalog_(catalog) {
    for (const auto& [key, cohort] : catalog.cohorts) {
      families_[key.name];
      if (!cohort->spec.parent_name.empty()) families_[cohort->spec.parent_name].cohorts.push_back(key.name);
    }
    for (const auto& [key, queue] : catalog.cluster_queues) {
      if (!queue->spec.cohort_name.empty()) families_[queue->spec.cohort_name].queues.push_back(queue);
    }
  }

  std::vector<TreePlan> plan() {
    std::vector<TreePlan> forest;
    for (const auto& [name, family] : families_) {
      if (parent_of(name).empty()) add_cohort(forest.emplace_back(), name, std::nullopt);
    }
    for (const auto& [key, queue] : catalog_.cluster_queues) {
      const auto& cohort = queue->spec.cohort_name;
      if (rooted_.contains(cohort)) continue;
      add_queue(forest.emplace_back(), queue, std::nullopt,
                cohort.empty() ? std::nullopt : std::optional(cycle_above(cohort)));
    }
    return forest;
  }

 private:
  struct Family {
    std::vector<std::string> cohorts;
    std::vector<Ref<ClusterQueue>> queues;
  };

  std::string parent_of(const std::string& name) const {
    const auto cohort = value_of(catalog_.cohorts, Key{.name = name});
    return cohort ? cohort->spec.parent_name : "";
  }

  Cause cycle_above(std::string cohort) const {
    std::vector<std::string> path;
    for (; !contains(path, cohort); cohort = parent_of(cohort)) path.push_back(cohort);
    path.erase(path.begin(), std::ranges::find(path, cohort));
    const auto message =
        fmt::format("Cohorts form a cycle: {} -> {}; change a parentName", joined(path, " -> "), cohort);
    return {message, message, "Inadmissible"};
  }

  static void sign(TreePlan& plan, const Metadata& metadata) {
    plan.signature.append(metadata.uid).append(" ").append(std::to_string(metadata.generation)).append(";");
  }

  void add_cohort(TreePlan& plan, const std::string& name, std::optional<std::size_t> parent) {
    const auto position = plan.members.size();
    const auto cohort = value_of(catalog_.cohorts, Key{.name = name});
    plan.members.push_back({.name = name, .parent = parent, .cohort = cohort});
    if (cohort) sign(plan, cohort->metadata);
    plan.signature.append(name).append(";");
    rooted_.insert(name);
    const auto& family = families_.at(name);
    for (const auto& child : family.cohorts) add_cohort(plan, child, position);
    for (const auto& queue : family.queues) add_queue(plan, queue, position, std::nullopt);
  }

  void add_queue(TreePlan& plan, const Ref<ClusterQueue>& queue, std::optional<std::size_t> parent,
                 std::optional<Cause> closed) const {
    if (const auto activity = catalog_.activity(*queue); !activity.holds) {
      const auto message =
          fmt::format("ClusterQueue {} is inactive. {}", queue->metadata.name, activity.message);
      closed = Cause{message, message, "Inadmissible"};
    }
    sign(plan, queue->metadata);
    if (closed) plan.signature.append(closed->topic).append(";");
    for (const auto& name : flavor_names(queue->spec)) {
      const auto flavor = value_of(catalog_.flavors, Key{.name = name});
      if (flavor && plan.flavors.emplace(name, flavor).second) sign(plan, flavor->metadata);
    }
    plan.members.push_back(
        {.name = queue->metadata.name, .parent = parent, .queue = queue, .closed = std::move(closed)});
  }

  const Catalog& catalog_;
  std::map<std::string, Family> families_;
  std::set<std::string> rooted_;
};

}  // namespace

std::vector<TreePlan> plan_forest(const Catalog& catalog) { return ForestPlanner(catalog).plan(); }

}  // namespace oncue
