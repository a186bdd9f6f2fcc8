#include "net/kubernetes/kubeconfig.hpp"

#include <filesystem>

#include <boost/algorithm/string.hpp>
#include <boost/url/parse.hpp>
#include <fmt/core.h>

#include "core/common/base64.hpp"
#include "core/common/lookup.hpp"
#include "core/common/text_encoding.hpp"
#include "core/schema/yaml.hpp"
#include "net/files.hpp"
#include "net/kubernetes/client_credentials.hpp"
#include "net/kubernetes/proxy.hpp"
#include "net/kubernetes/request_headers.hpp"

namespace oncue {
namespace {

namespace fs = std::filesystem;

std::string variable(const char* name) {
  const auto* value = std::getenv(name);  // NOLINT(concurrency-mt-unsafe): nothing sets any.
  return value ? value : "";
}

/// One named cluster, user or context.
struct Entry {
  Json fields;
  fs::path file;
  /// For errors, as in `user "admin"`.
  std::string title;

  [[noreturn]] void refuse(const std::string& field, const std::string& problem) const {
    throw BadInput(fmt::format("{}: {}: {} {}", file.string(), title, field, problem));
  }

  /// An object inside this one.
  Entry part(const std::string& field, const Json& value) const {
    if (!value.is_null() && !value.is_object()) refuse(field, "must be a map");
    return {value, file, title + ": " + field};
  }

  const Json& list(const char* name) const {
    const auto& value = member(fields, name);
    if (!value.is_null() && !value.is_array()) refuse(name, "must be a list");
    return value;
  }

  const std::string& text(const char* name) const {
    const auto& value = member(fields, name);
    if (!value.is_null() && !value.is_string()) refuse(name, "must be a string; put it in quotes");
    return text_of(value);
  }

  std::vector<std::string> texts(const char* name) const {
    for (const auto& each : list(name)) {
      if (!each.is_string()) refuse(name, "must hold only strings; put each in quotes");
    }
    return texts_of(list(name));
  }

  void check_for_header(const char* name, const std::string& value) const {
    if (!fits_in_header(value)) refuse(name, "has a line break or a control character; remove it");
  }

  const std::string& header_text(const char* name) const {
    check_for_header(name, text(name));
    return text(name);
  }

  std::vector<std::string> header_texts(const char* name) const {
    auto values = texts(name);
    for (const auto& value : values) check_for_header(name, value);
    return values;
  }

  /// A path is relative to the file that gives it.
  std::string path(const char* name) const {
    return text(name).empty() ? "" : (file.parent_path() / text(name)).string();
  }

  /// The value of the field `<name>-data`, or else the content of the file that the field `<name>` points to.
  std::string content(const std::string& name) const {
    const auto& inline_data = text((name + "-data").c_str());
    if (inline_data.empty()) return path(name.c_str()).empty() ? "" : read_file(path(name.c_str()));
    if (auto decoded = from_base64(inline_data)) return std::move(*decoded);
    refuse(name + "-data", "is not base64");
  }

  void refuse_any(std::initializer_list<const char*> names, const char* advice) const {
    for (const auto* name : names) {
      if (const auto& value = member(fields, name);
          value.is_string() ? !text_of(value).empty() : !value.empty()) {
        throw BadInput(fmt::format("{}: oncue does not support \"{}\"; {}", file.string(), name, advice));
      }
    }
  }
};

/// Several files merged. The first to give a name, or the current context, wins.
struct Merged {
  std::string files;
  std::string current_context;
  std::map<std::pair<std::string, std::string>, Entry> entries;

  void add(const fs::path& file) {
    const auto text = read_text(file);
    files += (files.empty() ? "" : ", ") + file.string();
    try {
      for (const auto& document : parse_yaml(text)) add(fs::absolute(file), document);
    } catch (const BadInput& error) {
      throw BadInput(fmt::format("{}: {}", file.string(), error.what()));
    }
  }

  void add(const fs::path& file, const Json& document) {
    if (current_context.empty()) current_context = text_of(member(document, "current-context"));
    for (const std::string section : {"cluster", "user", "context"}) {
      for (const auto& item : member(document, section + "s")) {
        const auto& name = text_of(member(item, "name"));
        entries.try_emplace({section, name},
                            Entry{member(item, section), file, fmt::format("{} \"{}\"", section, name)});
      }
    }
  }

  const Entry& at(const char* section, const std::string& name) const {
    if (const auto* entry = lookup(entries, std::pair<std::string, std::string>(section, name))) return *entry;
    throw BadInput(fmt::format("{}: there is no {} named \"{}\"", files, section, name));
  }
};

void set_url(ClusterAccess& access, const std::string& url) {
  if (url.find('@') != std::string::npos)
    throw BadInput("the server's address holds a user or a password; give a token or a certificate instead");
  access.url = boost::trim_right_copy_if(url, boost::is_any_of("/"));
  const auto parsed = boost::urls::parse_uri(access.url);
  if (!parsed || parsed->scheme_id() != boost::urls::scheme::https || parsed->encoded_host().empty())
    throw BadInput(fmt::format(
        "the server \"{}\" must begin with https:// and a host, as https://192.0.2.10:6443 does", url));
  access.path_prefix = std::string(parsed->encoded_path());
  access.host = access.server_name = parsed->host_address();
  access.port = parsed->port().empty() ? "443" : std::string(parsed->port());
}

/// Applies the variables that Go's HTTP client reads. What the kubeconfig has set stays.
void add_environment(ClusterAccess& access) {
  const auto first_set = [](const char* upper, const char* lower) {
    return variable(upper).empty() ? lower : upper;
  };
  access.http2 = variable("DISABLE_HTTP2").empty();
  access.system_authority_file = variable("SSL_CERT_FILE");
  access.system_authority_folder = variable("SSL_CERT_DIR");
  const auto* proxy = first_set("HTTPS_PROXY", "https_proxy");
  if (!access.proxy.empty() || variable(proxy).empty() ||
      bypasses_proxy(access.host, access.port, variable(first_set("NO_PROXY", "no_proxy"))))
    return;
  try {
    access.proxy = proxy_address(variable(proxy));
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("the variable {} {}", proxy, error.what()));
  }
}

/// The `spec.cluster` of KUBERNETES_EXEC_INFO.
Json cluster_info(const Entry& cluster, const ClusterAccess& access) {
  Json info{{"server", cluster.text("server")}, {"config", nullptr}};
  if (!access.authority.empty()) info["certificate-authority-data"] = to_base64(access.authority);
  for (const auto* name : {"tls-server-name", "proxy-url"}) {
    if (!cluster.text(name).empty()) info[name] = cluster.text(name);
  }
  for (const auto* name : {"insecure-skip-tls-verify", "disable-compression"}) {
    if (member(cluster.fields, name) == true) info[name] = true;
  }
  for (const auto& each : cluster.list("extensions")) {
    if (member(each, "name") == "client.authentication.k8s.io/exec") info["config"] = member(each, "extension");
  }
  return info;
}

InteractiveMode interactive_mode_of(const Entry& exec) {
  const auto& mode = exec.text("interactiveMode");
  if (mode.empty() || mode == "IfAvailable") return InteractiveMode::IfAvailable;
  if (mode == "Never") return InteractiveMode::Never;
  if (mode == "Always") return InteractiveMode::Always;
  exec.refuse("interactiveMode", "must be Never, IfAvailable or Always");
}

ExecPlugin plugin_of(const Entry& exec, const Entry& cluster, const ClusterAccess& access) {
  if (exec.text("command").empty()) exec.refuse("command", "is missing; name the plugin's program");
  const bool is_path = exec.text("command").find('/') != std::string::npos;
  ExecPlugin plugin{.api_version = exec.text("apiVersion"),
                    .command = is_path ? exec.path("command") : exec.text("command"),
                    .arguments = exec.texts("args"),
                    .interactive_mode = interactive_mode_of(exec),
                    .install_hint = exec.text("installHint"),
                    .cache = std::make_shared<PluginCache>()};
  for (const auto& each : exec.list("env")) {
    const auto setting = exec.part("env", each);
    plugin.environment[setting.text("name")] = setting.text("value");
  }
  if (member(exec.fields, "provideClusterInfo") == true)
    plugin.cluster = to_text(cluster_info(cluster, access));
  return plugin;
}

Impersonation impersonation_of(const Entry& user) {
  Impersonation as{user.header_text("as"), user.header_text("as-uid"), user.header_texts("as-groups")};
  const auto extra = user.part("as-user-extra", member(user.fields, "as-user-extra"));
  for (const auto& each : extra.fields.items()) as.extra[each.key()] = extra.header_texts(each.key().c_str());
  // The server would take a blank name for no impersonation, and grant the user's own rights.
  const bool asked = !as.user.empty() || !as.uid.empty() || !as.groups.empty() || !as.extra.empty();
  if (asked && boost::trim_copy(as.user).empty()) user.refuse("as", "must name the user to impersonate");
  return as;
}

ClusterAccess from_files(const Merged& merged, const std::string& wanted) {
  const auto& name = wanted.empty() ? merged.current_context : wanted;
  if (name.empty()) throw BadInput(merged.files + ": there is no current-context; set one, or give --context");
  const auto& context = merged.at("context", name);
  const auto& cluster = merged.at("cluster", context.text("cluster"));
  ClusterAccess access;
  set_url(access, cluster.text("server"));
  if (const auto& server_name = cluster.text("tls-server-name"); !server_name.empty()) {
    if (!boost::all(server_name, boost::is_alnum() || boost::is_any_of("-._:")))
      cluster.refuse("tls-server-name", "must be a host name or an IP address");
    access.server_name = server_name;
  }
  if (const auto& proxy = cluster.text("proxy-url"); !proxy.empty()) {
    try {
      access.proxy = proxy_address(proxy);
    } catch (const BadInput& error) {
      cluster.refuse("proxy-url", error.what());
    }
  }
  access.authority = cluster.content("certificate-authority");
  access.skip_verification = member(cluster.fields, "insecure-skip-tls-verify") == true;
  if (!context.text("namespace").empty()) access.namespace_name = context.text("namespace");
  if (context.text("user").empty()) return access;

  const auto& user = merged.at("user", context.text("user"));
  user.refuse_any({"auth-provider", "username"}, "use a certificate, a token or an exec plugin");
  access.certificate = user.content("client-certificate");
  access.key = user.content("client-key");
  access.token = user.header_text("token");
  access.token_file = user.path("tokenFile");
  access.impersonation = impersonation_of(user);
  if (const auto exec = user.part("exec", member(user.fields, "exec"));
      exec.fields.is_object() && access.certificate.empty() && access.token.empty() &&
      access.token_file.empty())
    access.plugin = plugin_of(exec, cluster, access);
  return access;
}

ClusterAccess from_service_account() {
  const fs::path folder = "/var/run/secrets/kubernetes.io/serviceaccount";
  const auto host = variable("KUBERNETES_SERVICE_HOST");
  if (host.empty() || !fs::exists(folder / "token")) {
    throw BadInput(
        "found no cluster; give --kubeconfig, set KUBECONFIG, or run in a pod with a service account");
  }
  ClusterAccess access;
  set_url(access, "https://" + host_and_port(host, variable("KUBERNETES_SERVICE_PORT")));
  access.authority = read_file(folder / "ca.crt");
  access.from_inside = true;
  access.token_file = folder / "token";
  if (fs::exists(folder / "namespace"))
    access.namespace_name = boost::trim_copy(read_text(folder / "namespace"));
  return access;
}

void require_self_contained(const Entry& entry) {
  constexpr auto own_credentials = "give a token, or client-certificate-data and client-key-data";
  const std::map<std::string, const char*> refused{
      {"exec", own_credentials},
      {"auth-provider", own_credentials},
      {"username", own_credentials},
      {"password", own_credentials},
      {"tokenFile", "put the token itself in token"},
      {"client-certificate", "use client-certificate-data"},
      {"client-key", "use client-key-data"},
      {"certificate-authority", "use certificate-authority-data"},
      {"insecure-skip-tls-verify", "give certificate-authority-data"}};
  for (const auto& [field, advice] : refused) {
    const auto& value = member(entry.fields, field);
    if (!value.is_null() && value != false && value != Json(""))
      throw BadInput(
          fmt::format("{} is not allowed in a worker's kubeconfig; {}. If the current context does not use it, "
                      "remove it with kubectl config view --minify --flatten",
                      field, advice));
  }
}

}  // namespace

ClusterAccess worker_access(const std::string& text) {
  Merged merged;
  // The usual errors quote values and names, and any of those may be a credential in the wrong place.
  try {
    for (const auto& document : parse_yaml(as_utf8(text))) merged.add({}, document);
  } catch (const std::exception&) {
    throw BadInput("it is not YAML or JSON");
  }
  for (const auto& [name, entry] : merged.entries) require_self_contained(entry);
  if (merged.current_context.empty())
    throw BadInput("it has no current-context; write it with kubectl config view --minify --flatten");
  try {
    auto access = from_files(merged, "");
    add_environment(access);
    return access;
  } catch (const std::exception&) {
    throw BadInput(
        "its current context does not lead to an https:// server with well-formed credentials; "
        "`oncue status --kubeconfig FILE` says why");
  }
}

ClusterAccess find_cluster(const std::string& file, const std::string& context) {
  Merged merged;
  if (file.empty()) {
    const auto listed = variable("KUBECONFIG");
    std::vector<std::string> files;
    boost::split(files, listed.empty() ? variable("HOME") + "/.kube/config" : listed, boost::is_any_of(":"));
    for (const auto& each : files) {
      if (std::error_code ignored; fs::exists(each, ignored)) merged.add(each);
    }
  } else {
    merged.add(file);
  }
  auto access = merged.files.empty() ? from_service_account() : from_files(merged, context);
  add_environment(access);
  return access;
}

}  // namespace oncue
