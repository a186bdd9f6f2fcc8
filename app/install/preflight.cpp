#include "app/install/preflight.hpp"

#include <fmt/core.h>

#include "app/install/installer.hpp"
#include "core/common/lookup.hpp"
#include "core/validation/unsupported.hpp"
#include "net/kubernetes/listing.hpp"

namespace oncue {

std::vector<std::string> find_blockers(ApiClient& client, const std::string& lease_namespace,
                                       const JobKinds& kinds) {
  std::vector<std::string> found;
  for (const auto kind : kinds_with_unsupported_uses()) {
    for (const auto& item : list_all(client, path_of(*find_kind(kind), {}))) {
      const auto key = key_in(item);
      if (const auto use = unsupported_use(kind, item, kinds); !use.empty())
        found.push_back(fmt::format("{} {}: {}", kind, key.text(), use));
    }
  }
  for (const auto& hooks : kueues_webhooks(client, "validatingwebhookconfigurations")) {
    const auto& home = text_of(at_path(hooks["webhooks"][0], "clientConfig.service.namespace"));
    if (home.empty() || home == lease_namespace) continue;
    found.push_back(fmt::format(
        "Kueue runs in namespace {0}, so its lease is not oncue's; set `namespace: {0}` in the configuration",
        home));
  }
  return found;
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
