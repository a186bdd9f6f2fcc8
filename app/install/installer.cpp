#include "app/install/installer.hpp"

#include <iterator>
#include <sstream>
#include <thread>

#include <fmt/core.h>

#include "app/daemon/startup.hpp"
#include "core/common/base64.hpp"
#include "core/common/lookup.hpp"
#include "core/model/names.hpp"
#include "core/schema/custom_resources.hpp"
#include "net/credentials.hpp"

namespace oncue {
namespace {

[[noreturn]] void refuse_missing(const Json& object) {
  throw BadInput(fmt::format("the cluster has no {} {}; give --install, or apply what `oncue manifests` prints",
                             text_of(object["kind"]), text_of(at_path(object, "metadata.name"))));
}

/// Whether `stored` has all that `wanted` says. The server adds its defaults to what it is given.
bool covers(const Json& stored, const Json& wanted) {
  if (wanted.is_array())
    return stored.is_array() && std::equal(stored.begin(), stored.end(), wanted.begin(), wanted.end(), covers);
  if (!wanted.is_object()) return stored == wanted;
  const auto items = wanted.items();
  return stored.is_object() && std::all_of(items.begin(), items.end(), [&](const auto& item) {
           return covers(member(stored, item.key()), item.value());
         });
}

/// Replaces a webhook's `clientConfig`, but keeps a `caBundle` that someone else has filled in.
void point(Json& client_config, Json wanted) {
  if (!wanted.contains("caBundle") && client_config.contains("caBundle"))
    wanted["caBundle"] = client_config["caBundle"];
  client_config = std::move(wanted);
}

/// Returns false if `hooks` has none of that name.
bool revise_webhook(Json& hooks, const Json& wanted, bool with_scope) {
  const auto hook = std::find_if(hooks.begin(), hooks.end(),
                                 [&](const Json& each) { return each["name"] == wanted["name"]; });
  if (hook == hooks.end()) return false;
  point((*hook)["clientConfig"], wanted["clientConfig"]);
  for (const auto* field : webhook_scope_fields) {
    if (with_scope) (*hook)[field] = wanted[field];
  }
  return true;
}

bool is_established(const Json& definition) {
  return at_path(definition, "status.conditions[Established].status") == "True";
}

void add_what_it_lacks(Json& stored, const Json& ours) {
  const auto versions =
      (is_own_definition(stored) ? united(ours, stored) : united(stored, ours))["spec"]["versions"];
  if (!covers(stored["spec"]["versions"], versions)) stored["spec"]["versions"] = versions;
}

void take_conversion(Json& stored, const WebhookRoute& route) {
  auto& conversion = stored["spec"]["conversion"];
  auto client_config = at_path(conversion, "webhook.clientConfig");
  point(client_config, route.client_config("/convert"));
  conversion = route.conversion();
  conversion["webhook"]["clientConfig"] = std::move(client_config);
  // Otherwise cert-manager would put Kueue's `caBundle` back.
  if (!route.authority.empty() && stored["metadata"].contains("annotations")) {
    stored["metadata"]["annotations"].erase(inject_authority_annotation);
  }
}

}  // namespace

void Installer::ensure_namespace(const std::string& name) {
  editor_.ensure("/api/v1/namespaces", name, [&](Json stored) {
    if (!stored.is_null()) return stored;
    Json wanted{{"apiVersion", "v1"}, {"kind", "Namespace"}, {"metadata", {{"name", name}}}};
    if (!install_) refuse_missing(wanted);
    return wanted;
  });
}

std::string Installer::ensure_entry(const std::string& namespace_name, const char* entry,
                                    const std::function<std::string(std::string)>& revise) {
  constexpr auto name = "oncue-authority";
  const auto text_in = [&](const Json& secret) {
    return from_base64(text_of(member(member(secret, "data"), entry))).value_or("");
  };
  return text_in(editor_.ensure(collection_in("/api/v1", namespace_name, "secrets"), name, [&](Json stored) {
    if (stored.is_null()) stored = {{"apiVersion", "v1"}, {"kind", "Secret"}, {"metadata", {{"name", name}}}};
    const auto wanted = to_base64(revise(text_in(stored)));
    stored["data"][entry] = wanted;
    return stored;
  }));
}

std::string Installer::shared_authority(const std::string& namespace_name, const char* entry) {
  return ensure_entry(namespace_name, entry,
                      [](const std::string& stored) { return stored.empty() ? new_authority() : stored; });
}

std::vector<std::string> Installer::shared_addresses(const std::string& namespace_name,
                                                     const std::string& own) {
  constexpr std::size_t most_addresses = 8;
  std::vector<std::string> addresses;
  ensure_entry(namespace_name, "peer-addresses", [&](const std::string& stored) {
    std::istringstream lines(stored);
    addresses.assign(std::istream_iterator<std::string>(lines), {});
    if (!contains(addresses, own)) addresses.insert(addresses.begin(), own);
    addresses.resize(std::min(addresses.size(), most_addresses));
    return joined(addresses, "\n");
  });
  return addresses;
}

void Installer::ensure_definitions(const WebhookRoute& route) {
  for (const auto& ours : definitions(route)) ensure_definition(ours, route);
}

void Installer::ensure_definition(const Json& ours, const WebhookRoute& route) {
  const auto& name = text_of(at_path(ours, "metadata.name"));
  const bool is_kueues = at_path(ours, "spec.group") == names::kueue_group;
  // The manifests of an older release have neither these definitions nor the right to read them.
  const bool is_optional = name.starts_with("multikueue");
  const auto revise = [&](Json stored) {
    if (stored.is_null() && !install_ && is_kueues && !is_optional) refuse_missing(ours);
    if (stored.is_null()) return install_ ? ours : stored;
    if (install_) add_what_it_lacks(stored, ours);
    const bool converts = is_kueues && at_path(stored, "spec.conversion.strategy") == "Webhook";
    if (converts || ours["spec"].contains("conversion")) take_conversion(stored, route);
    return stored;
  };
  try {
    const auto result = editor_.amend(definitions_path, name, revise);
    if (!result.is_null() && !is_established(result)) await_established(name);
  } catch (const Forbidden&) {
    if (!is_optional || install_) throw;
  }
}

void Installer::await_established(const std::string& definition) {
  for (int tries = 0; tries < 500; ++tries) {
    if (is_established(editor_.get(definitions_path, definition))) return;
    std::this_thread::sleep_for(Duration(20));
  }
}

void Installer::require_webhooks() {
  const auto both = webhook_configurations({}, JobKinds(Configuration{}), {});
  for (std::size_t index = 0; index < both.size(); ++index) {
    if (!install_ && editor_.get(webhook_paths.at(index), deployment_name).is_null())
      refuse_missing(both[index]);
  }
}

void Installer::ensure_webhooks(const WebhookRoute& route, const Configuration& configuration,
                                bool with_scope) {
  const auto both =
      webhook_configurations(route, JobKinds(configuration), configuration.managed_jobs_namespace_selector);
  for (std::size_t index = 0; index < both.size(); ++index) {
    const auto& ours = both[index];
    editor_.amend(webhook_paths.at(index), deployment_name, [&](Json stored) {
      if (stored.is_null() && !install_) refuse_missing(ours);
      if (stored.is_null()) return with_scope ? ours : stored;
      for (const auto& wanted : ours["webhooks"]) {
        const bool found = revise_webhook(stored["webhooks"], wanted, with_scope);
        if (!found && with_scope && install_) stored["webhooks"].push_back(wanted);
      }
      return stored;
    });
  }
}

void Installer::ensure_spec(const std::string& collection, const Json& object) {
  if (covers(member(editor_.get(collection, key_in(object).name), "spec"), object["spec"])) return;
  auto forced = object;
  if (object["kind"] == "APIService") forced["spec"]["insecureSkipTLSVerify"] = false;
  editor_.apply(collection, forced);
}

void Installer::register_visibility(const VisibilityApi& api, const WebhookRoute& route) {
  Json service{{"namespace", route.namespace_name}, {"name", deployment_name}, {"port", 443}};
  if (!route.url.empty()) {
    const auto [host, port] = Address::parse("the address", route.url.substr(route.url.rfind('/') + 1));
    service.update({{"name", outside_service}, {"port", port}});
    ensure_spec(collection_in("/api/v1", route.namespace_name, "services"),
                {{"apiVersion", "v1"},
                 {"kind", "Service"},
                 {"metadata", {{"name", outside_service}}},
                 {"spec", {{"type", "ExternalName"}, {"externalName", host}}}});
  }
  for (const auto& version : api.versions) {
    ensure_spec(api_services_path, {{"apiVersion", "apiregistration.k8s.io/v1"},
                                    {"kind", "APIService"},
                                    {"metadata", {{"name", fmt::format("{}.{}", version, api.group)}}},
                                    {"spec",
                                     {{"group", api.group},
                                      {"version", version},
                                      {"groupPriorityMinimum", 100},
                                      {"versionPriority", 100},
                                      {"service", service},
                                      {"caBundle", to_base64(route.authority)}}}});
  }
}

void Installer::ensure_visibility(const VisibilityApi& api, const WebhookRoute& route,
                                  bool has_front_proxy) try {
  if (!has_front_proxy) return withdraw_visibility(api, "the cluster has no front proxy");
  if (route.authority.empty()) return withdraw_visibility(api, "certDir has no ca.crt");
  if (route.url.find('[') != std::string::npos)
    return withdraw_visibility(
        api, "an ExternalName Service cannot hold an IPv6 address; give --webhook-listen a host name");
  register_visibility(api, route);
} catch (const Forbidden&) {
  withdraw_visibility(api, route.url.empty()
                               ? "oncue may not apply its APIServices"
                               : fmt::format("oncue may not apply the Service {}", outside_service));
}

void Installer::withdraw_visibility(const VisibilityApi& api, const std::string& why) {
  if (std::exchange(visibility_problems_[api.group], why) != why)
    editor_.log().warn("the visibility API is not served as {}: {}", api.group, why);
  for (const auto& name : api.service_names()) editor_.remove(api_services_path, name);
}

}  // namespace oncue
