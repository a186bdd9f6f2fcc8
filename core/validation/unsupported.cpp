#include "core/validation/unsupported.hpp"

#include <array>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/job_key.hpp"
#include "core/model/all_kinds.hpp"

namespace oncue {
namespace {

/// The API groups of Kueue's built-in integrations. Any other kind's own controller starts and stops its jobs.
constexpr std::array integrated_groups{"v1",
                                       "apps",
                                       "kubeflow.org",
                                       "trainer.kubeflow.org",
                                       "ray.io",
                                       "jobset.x-k8s.io",
                                       "leaderworkerset.x-k8s.io",
                                       "workload.codeflare.dev",
                                       "sparkoperator.k8s.io"};

std::string of_workload(const Json& document, const JobKinds& kinds) {
  if (at_path(document, "status.conditions[Finished].status") == "True") return {};
  for (const auto& owner : at_path(document, "metadata.ownerReferences")) {
    const auto& version = text_of(member(owner, "apiVersion"));
    if (!contains(integrated_groups, version.substr(0, version.find('/')))) continue;
    const auto& kind = text_of(member(owner, "kind"));
    const auto type = type_of(version, kind);
    if (type == pod_type ? kinds.gates_pods() : kinds.of_type(type) != nullptr || kinds.is_external(type))
      continue;
    return fmt::format("it stands for {} {}, a kind that integrations.frameworks does not turn on", kind,
                       text_of(member(owner, "name")));
  }
  return {};
}

}  // namespace

std::vector<std::string_view> kinds_with_unsupported_uses(const Configuration& configuration) {
  if (!configuration.multi_kueue.enabled) return {Workload::kind};
  return {MultiKueueCluster::kind, MultiKueueConfig::kind, Workload::kind};
}

std::string unsupported_use(std::string_view kind, const Json& document, const JobKinds& kinds) {
  if (kind == Workload::kind) return of_workload(document, kinds);
  if (!at_path(document, "spec.clusterSource.clusterProfileRef").is_null())
    return "it names a ClusterProfile; give it a kubeConfig";
  if (at_path(document, "spec.quotaManagement") == "Automated")
    return "its quotaManagement is Automated; make that Manual, and keep the manager's quotas current yourself";
  return {};
}

}  // namespace oncue
