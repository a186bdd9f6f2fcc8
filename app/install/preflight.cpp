#include "app/install/preflight.hpp"

#include "actors/cluster_store/reflector.hpp"
#include "core/common/lookup.hpp"
#include "core/validation/unsupported.hpp"
#include "net/kubernetes/listing.hpp"

namespace oncue {

std::vector<Unsupported> find_unsupported(ApiClient& client, const JobKinds& kinds) {
  std::vector<Unsupported> found;
  for (const auto kind : kinds_with_unsupported_uses()) {
    std::map<Key, std::string> uses;
    for_each_item(client, path_of(*find_kind(kind), {}), [&](const Json& item) {
      if (auto use = unsupported_use(kind, item, kinds); !use.empty()) uses[key_in(item)] = std::move(use);
    });
    for (const auto& [key, use] : uses) found.push_back({Subject{kind, key}.text(), use});
  }
  return found;
}

std::vector<Disruption> find_disruptions(ApiClient& client, const Configuration& configuration,
                                         spdlog::logger& log) {
  DryRun cluster(configuration);
  const JobKinds described(configuration);
  const auto watched = described.watched();
  auto kinds = cluster.kinds();
  std::ranges::stable_partition(kinds, [](std::string_view kind) { return kind == Pod::kind; });
  for (const auto name : kinds) {
    const auto own = std::ranges::find(watched, name, &Kind::name);
    const auto& kind = own == watched.end() ? *find_kind(name) : **own;
    for_each_item(client, path_of(kind, {}), [&](const Json& item) {
      if (auto object = read_object(kind, to_text(item), log)) cluster.observe({std::move(*object)});
    });
  }
  return cluster.outlook(std::chrono::floor<Duration>(std::chrono::system_clock::now())).disruptions;
}

Configuration within_rights(Configuration configuration, ApiClient& client, spdlog::logger& log) {
  auto& integrations = configuration.integrations;
  const auto forbidden = [&](const Kind& kind) {
    return client.call({"GET", path_of(kind, {}) + "?limit=1"}).code == 403;
  };
  for (const JobKinds kinds(configuration); const auto& kind : kinds.all()) {
    if (!kind->is_watched() || !contains(built_in_job_kinds(), kind)) continue;
    std::vector needed{kind->resource};
    needed.insert(needed.end(), kind->reads.begin(), kind->reads.end());
    needed.insert(needed.end(), kind->makes.begin(), kind->makes.end());
    const auto lacking = std::ranges::find_if(needed, forbidden);
    if (lacking == needed.end()) continue;
    log.error("{} is left off, because oncue may not list {}; apply what `oncue manifests` prints, and restart",
              kind->framework, lacking->resource());
    std::erase(integrations.frameworks, kind->framework);
  }
  return configuration;
}

}  // namespace oncue
