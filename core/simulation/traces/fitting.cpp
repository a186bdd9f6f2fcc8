#include "core/simulation/traces/fitting.hpp"

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

class Fitter {
 public:
  Fitter(const ClusterView& view, bool foreign, bool lenient)
      : catalog_(view.catalog), foreign_(foreign), lenient_(lenient) {
    for (const auto& each : view.all<PriorityClass>()) priorities_[each->metadata.name] = each->value;
    for (const auto& each : view.all<WorkloadPriorityClass>()) priorities_[each->metadata.name] = each->value;
  }

  std::int32_t priority_of(const std::string& name) const {
    if (const auto* value = lookup(priorities_, boost::to_lower_copy(name))) return *value;
    throw BadInput(fmt::format(
        "there is no priority class {:.100}; add its WorkloadPriorityClass to the manifests", name));
  }

  /// A level may be given by the last part of its label, as "rack" for "example.com/rack".
  Ref<TopologyRequest> topology_for(const Ref<TopologyRequest>& request) {
    auto& known = topologies_[request];
    if (known || request->unconstrained) return known ? known : request;
    auto own = *request;
    auto& level = own.required.empty() ? own.preferred : own.required;
    std::set<std::string> all;
    for (const auto& [key, topology] : catalog_.topologies) {
      for (const auto& each : topology->spec.levels) all.insert(each.node_label);
    }
    auto alike = all;
    std::erase_if(alike, [&](const auto& each) {
      return all.contains(level) ? each != level : !boost::iends_with("/" + each, "/" + level);
    });
    if (alike.size() != 1)
      throw BadInput(
          fmt::format("topology {:.100} is not one level of a Topology in the manifests. They have: {:.300}",
                      level, all.empty() ? "none" : joined(all, ", ")));
    level = *alike.begin();
    return known = share(std::move(own));
  }

  Key queue_for(const Key& wanted, bool in_any_namespace) {
    const auto& queues = catalog_.local_queues;
    if (queues.contains(wanted)) return wanted;
    std::vector<std::string> all;
    std::vector<Key> namesakes;
    for (const auto& [key, queue] : queues) {
      all.push_back(key.text());
      if (key.name == wanted.name) namesakes.push_back(key);
    }
    if (in_any_namespace && namesakes.size() == 1) return namesakes.front();
    if (lenient_ && queues.size() == 1) {
      notes.insert(fmt::format("every job goes to the only LocalQueue, {}", all.front()));
      return queues.begin()->first;
    }
    throw BadInput(
        fmt::format("there is no LocalQueue {} in namespace {}; add it to the manifests, or give --queue "
                    "NAMESPACE/NAME. They "
                    "have: {:.300}",
                    wanted.name, wanted.namespace_, all.empty() ? "none" : joined(all, ", ")));
  }

  /// Renames each resource as the ClusterQueue spells it. In a foreign trace, drops those that the queue lacks.
  Ref<Resources> requests_for(const Key& local_queue, const Ref<Resources>& requests) {
    auto& known = fitted_[{local_queue, requests}];
    const auto queue = value_of(catalog_.cluster_queues,
                                Key{.name = catalog_.local_queues.at(local_queue)->spec.cluster_queue});
    if (known || !queue) return known ? known : requests;
    Resources covered;
    for (const auto& [name, amount] : *requests) {
      if (const auto alike = names_in(*queue, name); !alike.empty()) {
        covered[alike.front()] += amount;
        if (alike.size() > 1)
          notes.insert(fmt::format("{} could be {} in ClusterQueue {}, and counts as the first", name,
                                   joined(alike, " or "), queue->metadata.name));
      } else if (!foreign_) {
        covered[name] = amount;
      } else {
        notes.insert(fmt::format("{} is not counted, because ClusterQueue {} has no quota for it", name,
                                 queue->metadata.name));
      }
    }
    return known = share(std::move(covered));
  }

  std::set<std::string> notes;

 private:
  std::vector<std::string> names_in(const ClusterQueue& queue, const std::string& resource) const {
    std::vector<std::string> alike;
    for (const auto& group : queue.spec.resource_groups) {
      for (const auto& name : group.covered_resources) {
        if (name == resource) return {name};
        if (boost::iequals(name, resource) || (foreign_ && name.ends_with("/" + resource)))
          alike.push_back(name);
      }
    }
    return alike;
  }

  const Catalog& catalog_;
  bool foreign_;
  bool lenient_;
  std::map<std::string, std::int32_t> priorities_;
  std::map<Ref<TopologyRequest>, Ref<TopologyRequest>> topologies_;
  std::map<std::pair<Key, Ref<Resources>>, Ref<Resources>> fitted_;
};

}  // namespace

Trace fitted(Trace trace, const ClusterView& view, const std::string& only_queue) {
  Fitter fitter(view, trace.is_foreign, trace.is_foreign && only_queue.empty());
  const auto slash = only_queue.find('/');
  const bool names_namespace = slash != std::string::npos;
  if (names_namespace &&
      !view.catalog.local_queues.contains({only_queue.substr(0, slash), only_queue.substr(slash + 1)}))
    throw BadInput(fmt::format("--queue {}: the manifests have no such LocalQueue", only_queue));
  for (auto& job : trace.jobs) {
    if (!only_queue.empty()) job.queue.name = only_queue.substr(slash + 1);
    if (names_namespace) job.queue.namespace_ = only_queue.substr(0, slash);
    try {
      job.queue = fitter.queue_for(job.queue, !names_namespace && (trace.is_foreign || !only_queue.empty()));
      if (!job.priority_class.empty()) job.priority = fitter.priority_of(job.priority_class);
      if (job.topology) job.topology = fitter.topology_for(job.topology);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("line {}: {}", job.line, error.what()));
    }
    job.per_pod = fitter.requests_for(job.queue, job.per_pod);
  }
  trace.notes.insert(trace.notes.end(), fitter.notes.begin(), fitter.notes.end());
  return trace;
}

}  // namespace oncue
