#include "core/explain/viewer.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/phrases.hpp"

namespace oncue {

bool Viewer::uses(const Subject& subject, const Catalog& catalog) const {
  if (!namespaces) return true;
  bool found = false;
  for (const auto& name : *namespaces) {
    for_each_in(catalog.local_queues, name, [&](const Key& key, const Ref<LocalQueue>& local) {
      found = found || (subject.kind == ClusterQueue::kind
                            ? local->spec.cluster_queue == subject.key.name
                            : contains(catalog.lineage(key).cohort_names, subject.key.name));
    });
  }
  return found;
}

std::set<std::string> Viewer::flavors_in(const Catalog& catalog) const {
  std::set<std::string> flavors;
  for (const auto& [key, queue] : catalog.cluster_queues) {
    if (uses({ClusterQueue::kind, key}, catalog))
      std::ranges::copy(flavor_names(queue->spec), std::inserter(flavors, flavors.end()));
  }
  return flavors;
}

std::string Naming::titles_of(const std::vector<Key>& workloads, std::size_t most) const {
  std::vector<std::string> titles;
  std::map<std::string, std::size_t> hidden;
  std::map<std::string, std::size_t> repeats;
  std::size_t more = 0;
  for (const auto& key : workloads) {
    if (!key.namespace_.empty() && !shows(key)) {
      const auto* listed = lookup(view.workloads, key);
      ++hidden[listed ? view.cluster_queue_of(*listed->workload) : ""];
    } else if (auto title = view.title_of(key); titles.size() < most || repeats.contains(title)) {
      if (++repeats[title] == 1) titles.push_back(std::move(title));
    } else {
      ++more;
    }
  }
  for (auto& title : titles) {
    if (const auto count = repeats.at(title); count > 1) title = fmt::format("{} replicas of {}", count, title);
  }
  for (const auto& [queue, count] : hidden)
    titles.push_back(fmt::format("{} in {}", count == 1 ? "a job" : counted(count, "job"),
                                 queue.empty() ? "another namespace" : "ClusterQueue " + queue));
  if (more > 0) titles.push_back(fmt::format("{} more", more));
  return listed_with_and(titles);
}

std::string Naming::censored(std::string message) const {
  constexpr std::string_view mark = "workload ";
  for (auto at = message.find(mark); at != std::string::npos; at = message.find(mark, at + 1)) {
    const auto start = at + mark.size();
    const auto key = message.substr(
        start, message.find_first_not_of("abcdefghijklmnopqrstuvwxyz0123456789-./", start) - start);
    if (const auto slash = key.find('/'); slash != std::string::npos && !viewer.sees(key.substr(0, slash)))
      message.replace(at, mark.size() + key.size(),
                      key.ends_with('.') ? "another team's job." : "another team's job");
  }
  return message;
}

}  // namespace oncue
