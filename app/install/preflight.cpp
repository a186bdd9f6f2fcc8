#include "app/install/preflight.hpp"

#include <fmt/core.h>

#include "actors/cluster_store/reflector.hpp"
#include "actors/runtime/worker_links.hpp"
#include "core/common/lookup.hpp"
#include "core/model/multikueue.hpp"
#include "core/schema/codec.hpp"
#include "core/validation/unsupported.hpp"
#include "net/kubernetes/listing.hpp"

namespace oncue {
namespace {

/// Empty if oncue can read the worker's kubeconfig, or if Kueue has no connection to lose either.
std::string why_unreachable(const MultiKueueCluster& worker, ApiClient& client, const std::string& home) {
  const auto& source = worker.spec.cluster_source.kube_config;
  if (!source) return {};
  HttpResponse response;
  std::optional<std::string> problem;
  read_kubeconfig(
      *source, [&](const HttpRequest& request, const auto& take) { take(response = client.call(request)); },
      home, [&](const Kubeconfig& kubeconfig) { problem = kubeconfig.problem; });
  if (!problem)
    throw BadInput(fmt::format("cannot get Secret {}/{}: {}", home, source->location, problem_in(response)));
  return response.code == 403 || holds(worker.status.conditions, names::active) ? *problem : "";
}

bool has_multikueue_check(ApiClient& client) {
  return std::ranges::any_of(
      list_all(client, path_of(*find_kind(AdmissionCheck::kind), {})),
      [](const Json& check) { return at_path(check, "spec.controllerName") == names::multikueue_controller; });
}

}  // namespace

std::vector<Unsupported> find_unsupported(ApiClient& client, const Configuration& configuration) {
  const JobKinds kinds(configuration);
  std::vector<Unsupported> found;
  for (const auto kind : kinds_with_unsupported_uses(configuration)) {
    std::map<Key, std::string> uses;
    try {
      for_each_item(client, path_of(*find_kind(kind), {}), [&](const Json& item) {
        if (auto use = unsupported_use(kind, item, kinds); !use.empty()) uses[key_in(item)] = std::move(use);
      });
    } catch (const Forbidden&) {
      // The RBAC rules of an older release lack MultiKueue's kinds, which most clusters do not use.
      if (kind == Workload::kind || has_multikueue_check(client)) throw;
    }
    for (const auto& [key, use] : uses) found.push_back({Subject{kind, key}.text(), use});
  }
  return found;
}

std::vector<Unsupported> find_unreachable_workers(ApiClient& client, const Configuration& configuration) {
  std::vector<Unsupported> found;
  if (!configuration.multi_kueue.enabled || !has_multikueue_check(client)) return found;
  for (const auto& item : list_all(client, path_of(*find_kind(MultiKueueCluster::kind), {}))) {
    const auto worker = decode(MultiKueueCluster::kind, item);
    auto why = why_unreachable(*std::get<Ref<MultiKueueCluster>>(worker), client, configuration.namespace_);
    if (!why.empty()) found.push_back({subject_of(worker).text(), std::move(why)});
  }
  return found;
}

std::vector<Disruption> find_disruptions(ApiClient& client, const Configuration& configuration,
                                         spdlog::logger& log) {
  DryRun cluster(configuration);
  const JobKinds described(configuration);
  const auto watched = described.watched();
  auto kinds = cluster.kinds();
  // They decide no admission, and the RBAC rules of an older release do not cover them.
  for (const auto kind : {MultiKueueCluster::kind, MultiKueueConfig::kind}) std::erase(kinds, kind);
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
