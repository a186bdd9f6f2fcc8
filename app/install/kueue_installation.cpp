#include "app/install/kueue_installation.hpp"

#include <fmt/core.h>

#include "app/install/deployment.hpp"
#include "core/common/lookup.hpp"
#include "core/model/names.hpp"
#include "core/schema/custom_resources.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

constexpr std::string_view service_suffix = "-webhook-service";

bool is_kueues(const Json& configuration) {
  const auto& hooks = member(configuration, "webhooks");
  return std::any_of(hooks.begin(), hooks.end(), [](const Json& hook) {
    return member(hook, "name") == "mworkload.kb.io" || member(hook, "name") == "vworkload.kb.io";
  });
}

bool is_oncues(const Json& service) {
  return member(service, "name") == deployment_name || member(service, "name") == outside_service;
}

/// Treats what may not be read as absent.
template <class Read>
auto if_allowed(Read read) -> decltype(read()) try {
  return read();
} catch (const Forbidden&) {
  return {};
}

/// The values of an option, which Go takes with one dash or two, and with "=" or as the next argument.
std::vector<std::string> option_values(const Json& container, const std::string& option) {
  auto words = texts_of(member(container, "command"));
  std::ranges::move(texts_of(member(container, "args")), std::back_inserter(words));
  std::vector<std::string> values;
  for (std::size_t index = 0; index < words.size(); ++index) {
    const auto word = words[index].substr(words[index].starts_with("--") ? 1 : 0);
    if (word.starts_with("-" + option + "=")) values.push_back(word.substr(option.size() + 2));
    if (word == "-" + option && index + 1 < words.size()) values.push_back(words[index + 1]);
  }
  return values;
}

/// The name and the key of the ConfigMap that a container sees at `file`. Both are empty if it sees none.
std::pair<std::string, std::string> mounted_at(const Json& pod, const Json& container,
                                               const std::string& file) {
  const auto wanted = (std::filesystem::path("/") / file).lexically_normal();
  for (const auto& mount : member(container, "volumeMounts")) {
    const auto rest = wanted.lexically_relative(text_of(member(mount, "mountPath"))).string();
    if (rest.starts_with("..")) continue;
    auto key = rest == "." ? text_of(member(mount, "subPath")) : rest;
    for (const auto& volume : member(pod, "volumes")) {
      if (member(volume, "name") != member(mount, "name")) continue;
      for (const auto& item : at_path(volume, "configMap.items")) {
        if (member(item, "path") == key) key = text_of(member(item, "key"));
      }
      return {text_of(at_path(volume, "configMap.name")), key};
    }
  }
  return {};
}

Json manager_in(const Json& pod) {
  const auto& containers = member(pod, "containers");
  const auto manager = std::find_if(containers.begin(), containers.end(),
                                    [](const Json& each) { return member(each, "name") == "manager"; });
  if (manager != containers.end()) return *manager;
  return containers.empty() ? Json() : containers.front();
}

/// Without what the API server assigns.
Json as_manifest(Json object) {
  for (const auto* field : {"uid", "resourceVersion", "generation", "creationTimestamp"})
    object["metadata"].erase(field);
  object.erase("status");
  return object;
}

}  // namespace

KueueInstallation::KueueInstallation(ClusterEditor& editor, std::string home)
    : editor_(editor),
      home_(std::move(home)),
      record_(if_allowed([&] { return TakeoverRecord::read(editor_, home_); })) {
  auto hooks = if_allowed([&] { return webhooks(); });
  exists_ = record_ || !hooks.empty();
  if (record_) namespace_ = record_->kueue_namespace;
  if (record_ && hooks.empty()) hooks = record_->objects;
  for (const auto& [name, configuration] : hooks[webhook_paths.front()]) {
    const auto& service = at_path(configuration.at("webhooks").at(0), "clientConfig.service");
    if (service.is_null()) continue;
    namespace_ = text_of(member(service, "namespace"));
    if (const auto& own = text_of(member(service, "name")); own.ends_with(service_suffix))
      prefix_ = own.substr(0, own.size() - service_suffix.size());
  }
  exists_ = exists_ || !deployment().is_null();
}

std::map<std::string, std::map<std::string, Json>> KueueInstallation::webhooks() const {
  std::map<std::string, std::map<std::string, Json>> found;
  for (const auto* collection : webhook_paths) {
    for (auto& each : list_all(editor_.client(), collection)) {
      if (const auto name = key_in(each).name; is_kueues(each)) found[collection][name] = std::move(each);
    }
  }
  return found;
}

Json KueueInstallation::deployment() const {
  for (auto& each : if_allowed([&] { return list_all(editor_.client(), deployments_path()); })) {
    if (key_in(each).name == prefix_ + "-controller-manager") return std::move(each);
  }
  return {};
}

bool KueueInstallation::has_replicas() const {
  const auto found = deployment();
  return at_path(found, "spec.replicas") > 0 || at_path(found, "status.replicas") > 0;
}

std::optional<KueueInstallation::Settings> KueueInstallation::settings() const {
  const auto pod = at_path(deployment(), "spec.template.spec");
  const auto manager = manager_in(pod);
  const auto files = option_values(manager, "config");
  auto [name, key] =
      files.empty() ? std::pair<std::string, std::string>() : mounted_at(pod, manager, files.back());
  if (pod.is_null())
    std::tie(name, key) = std::pair(prefix_ + "-manager-config", "controller_manager_config.yaml");
  const auto read = [&, &name = name] {
    return editor_.get(collection_in("/api/v1", namespace_, "configmaps"), name);
  };
  Json stored;
  if (!name.empty()) stored = exists_ ? read() : if_allowed(read);
  const auto gates = joined(option_values(manager, "feature-gates"), ",");
  if (const auto& text = member(member(stored, "data"), key); text.is_string())
    return Settings{with_feature_gates(text_of(text), gates), fmt::format("ConfigMap {}/{}", namespace_, name)};
  if (record_ && !record_->configuration.empty())
    return Settings{record_->configuration, fmt::format("ConfigMap {}/{}", home_, TakeoverRecord::name)};
  if (!files.empty()) {
    throw BadInput(fmt::format("Kueue reads its Configuration from {}, which is in no ConfigMap; give --config",
                               files.back()));
  }
  if (gates.empty()) return std::nullopt;
  return Settings{with_feature_gates(default_configuration, gates), "the arguments of Kueue's Deployment"};
}

void KueueInstallation::record(const std::string& configuration) const {
  const auto hooks = webhooks();
  if (!exists_ && hooks.empty() && configuration.empty()) return;
  const auto stored = TakeoverRecord::read(editor_, home_);
  auto next = stored.value_or(TakeoverRecord{});
  next.kueue_namespace = namespace_;
  if (!configuration.empty()) next.configuration = configuration;
  if (const auto replicas = at_path(deployment(), "spec.replicas"); replicas > 0) next.replicas = replicas;
  for (const auto& [collection, configurations] : hooks) {
    for (const auto& [name, each] : configurations) next.objects[collection][name] = as_manifest(each);
  }
  for (const auto& name : kueue_visibility().service_names()) {
    const auto service = editor_.get(api_services_path, name);
    if (!service.is_null() && !is_oncues(at_path(service, "spec.service")))
      next.objects[api_services_path][name] = as_manifest(service);
  }
  for (const auto* kind : custom_kinds()) {
    // After the take-over, only a kind that an earlier release left to Kueue can still be added.
    const bool is_late = stored && hooks.empty();
    if (kind->group != names::kueue_group || (is_late && next.conversions.contains(kind->resource()))) continue;
    const auto definition = editor_.get(definitions_path, kind->resource());
    const auto& conversion = at_path(definition, "spec.conversion");
    const auto& target = at_path(conversion, "webhook.clientConfig");
    // A URL does not tell whose webhook it is, so only the one from before the take-over counts.
    if (is_late && !target.contains("service")) continue;
    if (conversion.is_null() || is_own_definition(definition) || is_oncues(member(target, "service")) ||
        (target.contains("url") && next.conversions.contains(kind->resource())))
      continue;
    next.conversions[kind->resource()] = {
        {"conversion", conversion},
        {"injectCaFrom", member(at_path(definition, "metadata.annotations"), inject_authority_annotation)}};
  }
  if (next != stored) next.write(editor_, home_);
}

void KueueInstallation::scale(std::int32_t replicas) const {
  const auto found = deployment();
  if (found.is_null() || at_path(found, "spec.replicas") == replicas) return;
  editor_.patch(deployments_path(), key_in(found).name, {{"spec", {{"replicas", replicas}}}});
  editor_.log().info("scaled Kueue's Deployment {} to {}", key_in(found).text(), replicas);
}

void KueueInstallation::remove_webhooks() const {
  for (const auto& [collection, configurations] : webhooks()) {
    for (const auto& [name, each] : configurations) {
      try {
        editor_.remove(collection, name);
      } catch (const BadInput& error) {
        editor_.log().warn("Kueue's webhook may block the cluster; run `kubectl delete {} {}`. oncue {}",
                           collection.substr(collection.rfind('/') + 1), name, error.what());
      }
    }
  }
}

std::optional<std::string> find_oncue(ClusterEditor& editor) {
  const auto binding = if_allowed(
      [&] { return editor.get("/apis/rbac.authorization.k8s.io/v1/clusterrolebindings", deployment_name); });
  for (const auto& subject : member(binding, "subjects")) {
    if (member(subject, "name") == deployment_name) return text_of(member(subject, "namespace"));
  }
  // `attach --install` makes no RBAC objects, but its webhooks spare kube-system and its own namespace.
  const auto hooks = if_allowed([&] { return editor.get(webhook_paths.front(), deployment_name); });
  const Json::json_pointer spared("/webhooks/0/namespaceSelector/matchExpressions/0/values/1");
  if (hooks.contains(spared)) return text_of(hooks.at(spared));
  // These outlast `helm uninstall`.
  const auto definition =
      if_allowed([&] { return editor.get(definitions_path, find_kind("Workload")->resource()); });
  const auto visibility =
      if_allowed([&] { return editor.get(api_services_path, kueue_visibility().service_names().back()); });
  for (const auto& service : {at_path(definition, "spec.conversion.webhook.clientConfig.service"),
                              at_path(visibility, "spec.service")}) {
    if (is_oncues(service)) return text_of(member(service, "namespace"));
  }
  return std::nullopt;
}

}  // namespace oncue
