#include "app/install/oncue_installation.hpp"

#include <thread>

#include <fmt/core.h>

#include "app/install/deployment.hpp"
#include "app/install/election.hpp"
#include "core/common/lookup.hpp"
#include "core/model/names.hpp"
#include "core/schema/custom_resources.hpp"
#include "core/schema/visibility.hpp"
#include "core/schema/yaml.hpp"
#include "core/sharding/assignments_record.hpp"

namespace oncue {
namespace {

constexpr auto leases_prefix = "/apis/coordination.k8s.io/v1";
constexpr auto rbac_prefix = "/apis/rbac.authorization.k8s.io/v1";
constexpr std::chrono::minutes stop_limit{3};
constexpr Duration poll_interval{250};

bool has_own_label(const Json& object) {
  return member(at_path(object, "metadata.labels"), name_label) == deployment_name;
}

/// By a name in the manifests, or as one of the chart's optional objects, of which none is a Secret.
bool is_installed(const std::string& kind, const Json& object) {
  static const auto known = [] {
    std::set<std::pair<std::string, std::string>> names{{"Service", outside_service},
                                                        {"Lease", assignments_lease_name}};
    for (const auto& each : parse_yaml(std::string(deployment_files().front())))
      names.emplace(text_of(each["kind"]), key_in(each).name);
    return names;
  }();
  const auto name = key_in(object).name;
  return known.contains({kind, name}) ||
         (has_own_label(object) && name.starts_with(deployment_name) && kind != "Secret");
}

std::string home_of(ClusterEditor& editor, const std::string& given) {
  const auto found = find_oncue(editor);
  if (found && !given.empty() && given != *found)
    throw BadInput(fmt::format("--namespace {}: oncue is installed in namespace {}", given, *found));
  return given.empty() ? found.value_or(Configuration{}.namespace_) : given;
}

}  // namespace

void poll_until(Duration limit, const std::string& problem, const std::function<bool()>& done) {
  const auto deadline = std::chrono::steady_clock::now() + limit;
  while (!done()) {
    if (std::chrono::steady_clock::now() > deadline) throw BadInput(problem);
    std::this_thread::sleep_for(poll_interval);
  }
}

void once_webhooks_have_gone(const std::function<void()>& work) {
  const auto deadline = std::chrono::steady_clock::now() + Seconds(30);
  for (;; std::this_thread::sleep_for(poll_interval)) {
    try {
      return work();
    } catch (const BadInput&) {
      if (std::chrono::steady_clock::now() > deadline) throw;
    }
  }
}

OncueInstallation::OncueInstallation(ClusterEditor& editor, const std::string& namespace_name)
    : editor_(editor), home_(home_of(editor, namespace_name)), kueue_(editor, home_) {}

std::vector<Key> OncueInstallation::held_leases() {
  std::vector<Key> held;
  for (const auto& namespace_name : std::set{home_, kueue_.namespace_name()}) {
    for (const auto& lease :
         list_all(editor_.client(), collection_in(leases_prefix, namespace_name, "leases"))) {
      if (text_of(at_path(lease, "spec.holderIdentity")).starts_with(identity_prefix))
        held.push_back(key_in(lease));
    }
  }
  return held;
}

void OncueInstallation::await_release(Duration limit, const std::string& problem) {
  std::vector<LeaderElector> leases;
  for (const auto& key : held_leases())
    leases.emplace_back(editor_.client(),
                        LeaderElection{.resource_name = key.name, .resource_namespace = key.namespace_}, "");
  poll_until(limit, problem, [&] {
    return std::ranges::count_if(leases, [](LeaderElector& lease) {
             return !lease.read() ||
                    (!lease.is_free_as_read() && lease.holder_as_read().starts_with(identity_prefix));
           }) == 0;
  });
}

void OncueInstallation::check_rights(const std::vector<Right>& more) {
  constexpr auto hooks = "admissionregistration.k8s.io";
  std::vector<Right> needed{{"delete", hooks, "mutatingwebhookconfigurations"},
                            {"delete", hooks, "validatingwebhookconfigurations"},
                            {"update", "apiextensions.k8s.io", "customresourcedefinitions"},
                            {"delete", "apiregistration.k8s.io", "apiservices"},
                            {"patch", names::kueue_group, "workloads"}};
  needed.insert(needed.end(), more.begin(), more.end());
  for (const auto& [verb, group, resource] : needed) {
    const Json review{
        {"apiVersion", "authorization.k8s.io/v1"},
        {"kind", "SelfSubjectAccessReview"},
        {"spec", {{"resourceAttributes", {{"verb", verb}, {"group", group}, {"resource", resource}}}}}};
    const auto answer = editor_.client().call(
        {"POST", "/apis/authorization.k8s.io/v1/selfsubjectaccessreviews", to_text(review)});
    if (answer.code / 100 != 2) throw BadInput("cannot learn your rights: " + problem_in(answer));
    if (at_path(parse_json(answer.body), "status.allowed") != true)
      throw BadInput(fmt::format("you may not {} {}; nothing was changed. Run this as a cluster administrator",
                                 verb, resource));
  }
}

void OncueInstallation::check_stoppable() {
  if (!editor_.get(collection_in("/apis/apps/v1", home_, "deployments"), deployment_name).is_null()) return;
  await_release(Seconds(40),
                fmt::format("an oncue leads, but namespace {} has no Deployment of it; stop `oncue "
                            "attach` first, or give its --namespace",
                            home_));
}

void OncueInstallation::delete_deployment() {
  editor_.remove(collection_in("/apis/apps/v1", home_, "deployments"), deployment_name);
}

void OncueInstallation::await_stop() {
  const auto may_run = [](const Json& pod) {
    const auto& phase = at_path(pod, "status.phase");
    const auto deadline = parse_time(text_of(at_path(pod, "metadata.deletionTimestamp")));
    return has_own_label(pod) && phase != "Succeeded" && phase != "Failed" &&
           (!deadline || std::chrono::system_clock::now() < *deadline);
  };
  poll_until(stop_limit,
             fmt::format("oncue's Pods in namespace {} have not stopped; run this again once they have", home_),
             [&] {
               return std::ranges::none_of(list_all(editor_.client(), collection_in("/api/v1", home_, "pods")),
                                           may_run);
             });
  await_release(stop_limit, "an oncue outside the Deployment still leads; stop it, and run this again");
}

void OncueInstallation::delete_webhooks() {
  for (const auto* collection : webhook_paths) editor_.remove(collection, deployment_name);
}

std::vector<Json> OncueInstallation::converted_definitions() {
  // A webhook that is reached by a URL is oncue's unless Kueue is in place.
  const bool kueue_in_place = !kueue_.webhooks().empty();
  std::vector<Json> found;
  for (const auto* kind : custom_kinds()) {
    auto definition = editor_.get(definitions_path, kind->resource());
    const auto& target = at_path(definition, "spec.conversion.webhook.clientConfig");
    if (at_path(target, "service.name") == deployment_name || (target.contains("url") && !kueue_in_place))
      found.push_back(std::move(definition));
  }
  return found;
}

void OncueInstallation::detach_apis() {
  for (const auto& definition : converted_definitions()) {
    editor_.amend(definitions_path, key_in(definition).name, [](Json stored) {
      if (!stored.is_null()) stored["spec"]["conversion"] = {{"strategy", "None"}};
      return stored;
    });
  }
  for (const auto* api : visibility_apis()) {
    for (const auto& name : api->service_names()) {
      const auto service = at_path(editor_.get(api_services_path, name), "spec.service.name");
      if (service == deployment_name || service == outside_service) editor_.remove(api_services_path, name);
    }
  }
}

void OncueInstallation::delete_objects() {
  const auto remove_from = [&](const std::string& collection, const std::function<bool(const Json&)>& is_ours) {
    for (const auto& object : list_all(editor_.client(), collection)) {
      if (is_ours(object)) editor_.remove(collection, key_in(object).name);
    }
  };
  const auto remove_all = [&](const std::string& collection, const char* kind) {
    remove_from(collection, [&](const Json& object) { return is_installed(kind, object); });
  };
  const auto account = editor_.get(collection_in("/api/v1", home_, "serviceaccounts"), deployment_name);
  const auto release = text_of(member(at_path(account, "metadata.annotations"), "meta.helm.sh/release-name"));
  const auto binding = editor_.get(std::string(rbac_prefix) + "/clusterrolebindings", deployment_name);
  // The Lease, and so its Role, can be in another namespace.
  std::set<std::string> namespaces{home_};
  for (const auto& each : list_all(editor_.client(), std::string(rbac_prefix) + "/rolebindings")) {
    if (key_in(each).name == "oncue-lease" && member(each, "subjects") == member(binding, "subjects"))
      namespaces.insert(key_in(each).namespace_);
  }
  constexpr std::array<std::array<const char*, 3>, 12> kinds{{
      {"/apis/policy/v1", "poddisruptionbudgets", "PodDisruptionBudget"},
      {"/apis/monitoring.coreos.com/v1", "servicemonitors", "ServiceMonitor"},
      {"/apis/monitoring.coreos.com/v1", "prometheusrules", "PrometheusRule"},
      {"/apis/cert-manager.io/v1", "certificates", "Certificate"},
      {"/apis/cert-manager.io/v1", "issuers", "Issuer"},
      {"/api/v1", "services", "Service"},
      {"/api/v1", "configmaps", "ConfigMap"},
      {"/api/v1", "secrets", "Secret"},
      {leases_prefix, "leases", "Lease"},
      {rbac_prefix, "rolebindings", "RoleBinding"},
      {rbac_prefix, "roles", "Role"},
      {"/api/v1", "serviceaccounts", "ServiceAccount"},
  }};
  // A release of another name may be a larger chart, of which oncue is a part.
  if (release == deployment_name) {
    remove_from(collection_in("/api/v1", home_, "secrets"), [&](const Json& secret) {
      return secret["type"] == "helm.sh/release.v1" && at_path(secret, "metadata.labels.name") == release;
    });
  } else if (!release.empty()) {
    editor_.log().warn("Helm still has a record of the release {}, which installed oncue", release);
  }
  for (const auto& namespace_name : namespaces) {
    for (const auto& [prefix, plural, kind] : kinds)
      remove_all(collection_in(prefix, namespace_name, plural), kind);
  }
  remove_all(std::string(rbac_prefix) + "/clusterroles", "ClusterRole");
  // This comes last, because a second run finds oncue's namespace by it.
  remove_all(std::string(rbac_prefix) + "/clusterrolebindings", "ClusterRoleBinding");
}

}  // namespace oncue
