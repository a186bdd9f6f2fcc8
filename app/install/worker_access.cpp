#include "app/install/worker_access.hpp"

#include "core/model/workload.hpp"
#include "core/multicluster/dispatched_kinds.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

constexpr auto manager_account = "oncue-manager";

Json rules_on_worker(const Configuration& configuration) {
  auto rules = Json::array();
  const auto grant = [&](const std::string& group, const std::string& resource,
                         const std::vector<std::string>& verbs) {
    rules.push_back(
        {{"apiGroups", Json::array({group})}, {"resources", Json::array({resource})}, {"verbs", verbs}});
  };
  const auto grant_copies = [&](const Kind& kind) {
    grant(kind.group, kind.plural, {"get", "list", "watch", "create", "patch", "delete"});
  };
  grant_copies(*find_kind(Workload::kind));
  for (const DispatchedKinds kinds(configuration); const auto& kind : kinds.all()) grant_copies(kind.resource);
  if (configuration.features.orchestrated_preemption) grant(names::kueue_group, "workloads/status", {"patch"});
  if (configuration.multi_kueue.dispatcher_name == names::earliest_start_dispatcher)
    grant(oncue_visibility().group, "explanations", {"create"});
  return rules;
}

}  // namespace

// These lack oncue's label, so that `oncue uninstall` on the worker leaves the manager connected.
std::vector<Json> account_for_manager(const Configuration& configuration) {
  const std::string rbac = "rbac.authorization.k8s.io";
  const Json metadata{{"name", manager_account}, {"namespace", configuration.namespace_}};
  Json token{{"apiVersion", "v1"},
             {"kind", "Secret"},
             {"metadata", metadata},
             {"type", "kubernetes.io/service-account-token"}};
  token["metadata"]["annotations"]["kubernetes.io/service-account.name"] = manager_account;
  auto subject = metadata;
  subject["kind"] = "ServiceAccount";
  return {{{"apiVersion", "v1"}, {"kind", "ServiceAccount"}, {"metadata", metadata}},
          std::move(token),
          {{"apiVersion", rbac + "/v1"},
           {"kind", "ClusterRole"},
           {"metadata", {{"name", manager_account}}},
           {"rules", rules_on_worker(configuration)}},
          {{"apiVersion", rbac + "/v1"},
           {"kind", "ClusterRoleBinding"},
           {"metadata", {{"name", manager_account}}},
           {"roleRef", {{"apiGroup", rbac}, {"kind", "ClusterRole"}, {"name", manager_account}}},
           {"subjects", Json::array({subject})}}};
}

}  // namespace oncue
