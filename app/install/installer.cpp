#include "app/install/installer.hpp"

#include <iterator>
#include <sstream>
#include <thread>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "app/daemon/startup.hpp"
#include "core/common/base64.hpp"
#include "core/common/lookup.hpp"
#include "core/model/names.hpp"
#include "core/schema/custom_resources.hpp"
#include "core/schema/visibility.hpp"
#include "net/credentials.hpp"
#include "net/kubernetes/listing.hpp"

namespace oncue {
namespace {

constexpr auto definitions_path = "/apis/apiextensions.k8s.io/v1/customresourcedefinitions";
constexpr auto api_services_path = "/apis/apiregistration.k8s.io/v1/apiservices";
constexpr auto registration_path = "/apis/admissionregistration.k8s.io/v1/";

std::string last_step(const std::string& path) { return path.substr(path.rfind('/') + 1); }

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

bool is_established(const Json& definition) {
  return at_path(definition, "status.conditions[Established].status") == "True";
}

bool is_kueues(const Json& configuration) {
  const auto& hooks = member(configuration, "webhooks");
  return std::any_of(hooks.begin(), hooks.end(), [](const Json& hook) {
    return member(hook, "name") == "mworkload.kb.io" || member(hook, "name") == "vworkload.kb.io";
  });
}

void add_what_it_lacks(Json& stored, const Json& ours) {
  const bool made_here = member(at_path(stored, "metadata.labels"), maker_label) == deployment_name;
  const auto versions = (made_here ? united(ours, stored) : united(stored, ours))["spec"]["versions"];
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
    stored["metadata"]["annotations"].erase("cert-manager.io/inject-ca-from");
  }
}

}  // namespace

std::vector<Json> kueues_webhooks(ApiClient& client, const std::string& plural) {
  auto found = list_all(client, registration_path + plural);
  std::erase_if(found, std::not_fn(is_kueues));
  return found;
}

Json Installer::ensure(const std::string& collection, const std::string& name,
                       const std::function<Json(Json)>& revise) {
  constexpr int most_conflicts = 10;
  for (int conflicts = 0;; ++conflicts) {
    const auto path = collection + "/" + percent_encoded(name);
    const auto found = client_.call({"GET", path});
    if (found.code != 200 && found.code != 404)
      throw BadInput(fmt::format("cannot get {} {}: {}", last_step(collection), name, problem_in(found)));
    auto stored = found.code == 200 ? parse_json(found.body) : Json();
    const auto wanted = revise(stored);
    if (wanted == stored) return stored;
    const auto* verb = stored.is_null() ? "create" : "update";
    const auto written =
        client_.call({stored.is_null() ? "POST" : "PUT",
                      (stored.is_null() ? collection : path) + "?fieldManager=oncue", to_text(wanted)});
    if (written.code == 200 || written.code == 201) {
      log_.info("{}d {} {}", verb, last_step(collection), name);
      return parse_json(written.body);
    }
    if (written.code != 409 || conflicts == most_conflicts) {
      throw BadInput(
          fmt::format("cannot {} {} {}: {}", verb, last_step(collection), name, problem_in(written)));
    }
  }
}

void Installer::ensure_namespace(const std::string& name) {
  ensure("/api/v1/namespaces", name, [&](Json stored) {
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
  return text_in(ensure(fmt::format("/api/v1/namespaces/{}/secrets", namespace_name), name, [&](Json stored) {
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
  for (const auto& ours : definitions(route)) {
    const auto& name = text_of(at_path(ours, "metadata.name"));
    const bool needed = at_path(ours, "spec.group") == names::kueue_group;
    const auto result = ensure(definitions_path, name, [&](Json stored) {
      if (stored.is_null() && !install_ && needed) refuse_missing(ours);
      if (stored.is_null()) return install_ ? ours : stored;
      if (install_) add_what_it_lacks(stored, ours);
      const bool converts = needed && at_path(stored, "spec.conversion.strategy") == "Webhook";
      if (converts || ours["spec"].contains("conversion")) take_conversion(stored, route);
      return stored;
    });
    if (!result.is_null() && !is_established(result)) await_established(name);
  }
}

void Installer::await_established(const std::string& definition) {
  for (int tries = 0; tries < 500; ++tries) {
    const auto found = client_.call({"GET", fmt::format("{}/{}", definitions_path, definition)});
    if (is_established(Json::parse(found.body, nullptr, false))) return;
    std::this_thread::sleep_for(Duration(20));
  }
}

void Installer::ensure_webhooks(const WebhookRoute& route, const JobKinds& kinds,
                                const std::optional<LabelSelector>& managed) {
  for (const auto& ours : webhook_configurations(route, kinds, managed)) {
    ensure(registration_path + boost::to_lower_copy(text_of(ours["kind"])) + "s", deployment_name,
           [&](Json stored) {
             if (stored.is_null() && !install_) refuse_missing(ours);
             if (stored.is_null()) return ours;
             for (auto& hook : stored["webhooks"]) {
               for (const auto& wanted : ours["webhooks"]) {
                 if (hook["name"] != wanted["name"]) continue;
                 point(hook["clientConfig"], wanted["clientConfig"]);
                 for (const auto* field : webhook_scope_fields) hook[field] = wanted[field];
               }
             }
             return stored;
           });
  }
}

void Installer::remove(const std::string& collection, const std::string& name) {
  const auto response = client_.call({"DELETE", collection + "/" + percent_encoded(name)});
  if (response.code == 200 || response.code == 202)
    return log_.info("deleted Kueue's {} {}", last_step(collection), name);
  if (response.code == 404) return;
  log_.warn("Kueue's hook may block the cluster; run `kubectl delete {} {}`. oncue could not: {}",
            last_step(collection), name, problem_in(response));
}

void Installer::remove_kueues_hooks() {
  for (const auto* plural : {"mutatingwebhookconfigurations", "validatingwebhookconfigurations"}) {
    for (const auto& configuration : kueues_webhooks(client_, plural)) {
      remove(std::string(registration_path) + plural, text_of(at_path(configuration, "metadata.name")));
    }
  }
}

/// Uses server-side apply, for which RBAC can limit creation to the named object.
void Installer::apply(const std::string& collection, const Json& object) {
  const auto name = key_in(object).name;
  const auto path = collection + "/" + name;
  if (covers(member(Json::parse(client_.call({"GET", path}).body, nullptr, false), "spec"), object["spec"]))
    return;
  auto forced = object;
  if (object["kind"] == "APIService") forced["spec"]["insecureSkipTLSVerify"] = false;
  const auto response = client_.call(
      {"PATCH", path + "?fieldManager=oncue&force=true", to_text(forced), "application/apply-patch+yaml"});
  if (response.code / 100 != 2)
    throw BadInput(fmt::format("{} {} was refused, with code {}", last_step(collection), name, response.code));
  log_.info("applied {} {}", last_step(collection), name);
}

void Installer::register_visibility(const WebhookRoute& route) {
  Json service{{"namespace", route.namespace_name}, {"name", deployment_name}, {"port", 443}};
  if (!route.url.empty()) {
    const auto [host, port] = Address::parse("the address", last_step(route.url));
    service.update({{"name", outside_service}, {"port", port}});
    apply(fmt::format("/api/v1/namespaces/{}/services", route.namespace_name),
          {{"apiVersion", "v1"},
           {"kind", "Service"},
           {"metadata", {{"name", outside_service}}},
           {"spec", {{"type", "ExternalName"}, {"externalName", host}}}});
  }
  for (const auto version : visibility_versions) {
    apply(api_services_path, {{"apiVersion", "apiregistration.k8s.io/v1"},
                              {"kind", "APIService"},
                              {"metadata", {{"name", fmt::format("{}.{}", version, visibility_group)}}},
                              {"spec",
                               {{"group", visibility_group},
                                {"version", version},
                                {"groupPriorityMinimum", 100},
                                {"versionPriority", 100},
                                {"service", service},
                                {"caBundle", to_base64(route.authority)}}}});
  }
}

void Installer::ensure_visibility(const WebhookRoute& route, bool has_front_proxy) try {
  if (!has_front_proxy) throw BadInput("the cluster has no front proxy, or oncue may not read its settings");
  if (route.authority.empty()) throw BadInput("certDir has no ca.crt");
  register_visibility(route);
} catch (const BadInput& error) {
  if (std::exchange(visibility_problem_, error.what()) != error.what())
    log_.warn("the visibility API is not served: {}", error.what());
  for (const auto version : visibility_versions)
    remove(api_services_path, fmt::format("{}.{}", version, visibility_group));
}

}  // namespace oncue
