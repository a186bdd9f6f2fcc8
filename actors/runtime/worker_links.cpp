#include "actors/runtime/worker_links.hpp"

#include <fmt/core.h>

#include "actors/cluster_store/cluster_store.hpp"
#include "actors/runtime/owned.hpp"
#include "core/common/base64.hpp"
#include "core/schema/paths.hpp"
#include "net/files.hpp"

namespace oncue {
namespace {

constexpr Seconds probe_interval{3};
constexpr Seconds probe_patience{10};
constexpr int most_failed_probes = 3;
constexpr std::uintmax_t largest_kubeconfig = 1 << 20;

/// A watch can be silent for a long time without being broken, so ask for a Workload that does not exist.
void probe(ApiTransport& client, const LinkLoss& on_loss, int failures = 0) {
  const auto take = [&client, on_loss, failures, sent = client.now()](const HttpResponse& response) {
    const auto failed = response.code == 404 || response.code == 200 ? 0 : failures + 1;
    if (failed == most_failed_probes || (failed > 0 && client.now() - sent >= probe_patience))
      return on_loss(problem_in(response), response.code);
    client.after(failed > 0 ? Seconds(1) : probe_interval,
                 [&client, on_loss, failed] { probe(client, on_loss, failed); });
  };
  client.send({.request = {"GET", path_of(*find_kind(Workload::kind), {"default", "oncue-probe"})},
               .on_answer = take,
               .urgency = Urgency::High,
               .patience = probe_patience});
}

Kubeconfig from_file(const KubeconfigSource& source) try {
  // Anything else, such as a pipe, could block the reader.
  std::error_code ignored;
  if (!std::filesystem::is_regular_file(source.location, ignored) ||
      std::filesystem::file_size(source.location, ignored) > largest_kubeconfig)
    return {source, "",
            fmt::format("{} is missing, is no plain file, or is larger than 1 MiB", source.location)};
  return {source, read_file(source.location)};
} catch (const BadInput& error) {
  return {source, "", error.what()};
}

Kubeconfig from_secret(const KubeconfigSource& source, const std::string& namespace_name,
                       const HttpResponse& response) {
  const auto title = fmt::format("Secret {}/{}", namespace_name, source.location);
  if (response.code == 403)
    return {source, "",
            fmt::format("oncue may not read {}; set multiKueue.enabled in its Helm values, or apply what "
                        "`oncue manifests --multikueue` prints",
                        title)};
  if (response.code != 200) return {source, "", "there is no " + title};
  const auto text =
      from_base64(text_of(at_path(Json::parse(response.body, nullptr, false), "data.kubeconfig")));
  if (text && !text->empty()) return {source, *text};
  return {source, "",
          title + " has nothing under the key kubeconfig; create it with --from-file=kubeconfig=FILE"};
}

}  // namespace

ConnectWorker worker_connector(const Environment& environment) {
  if (!environment.dial_worker) return {};
  return [environment](const std::string& kubeconfig, const std::vector<Kind>& kinds, const LinkLoss& on_loss) {
    const auto client = environment.dial_worker(kubeconfig);
    auto own = environment;
    own.on_failure = [on_loss](const std::exception& error) { on_loss(error.what(), no_answer); };
    const auto store =
        std::make_shared<Owned<ClusterStoreHandle>>(start_worker_store(own, client, kinds, on_loss));
    client->after({}, [&transport = *client, on_loss] { probe(transport, on_loss); });
    const auto call = [weak = std::weak_ptr(client)](HttpRequest request,
                                                     std::function<void(HttpResponse)> take) {
      if (const auto transport = weak.lock()) transport->send({std::move(request), std::move(take)});
    };
    return WorkerLink{**store, call, store};
  };
}

void read_kubeconfig(const KubeconfigSource& source, const Caller& cluster, const std::string& namespace_name,
                     const std::function<void(Kubeconfig)>& take) {
  if (source.location_type == LocationType::Path) return take(from_file(source));
  const auto path =
      fmt::format("/api/v1/namespaces/{}/secrets/{}", namespace_name, percent_encoded(source.location));
  cluster({"GET", path}, [=](const HttpResponse& response) {
    if (response.code == 200 || response.code == 400 || response.code == 403 || response.code == 404)
      take(from_secret(source, namespace_name, response));
  });
}

}  // namespace oncue
