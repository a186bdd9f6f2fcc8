#include "net/kubernetes/kubeconfig.hpp"

#include <filesystem>

#include <boost/algorithm/string.hpp>
#include <boost/url/parse.hpp>
#include <fmt/core.h>

#include "core/common/base64.hpp"
#include "core/common/lookup.hpp"
#include "core/schema/yaml.hpp"
#include "net/files.hpp"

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

  const std::string& text(const char* name) const { return text_of(member(fields, name)); }
  /// A path is relative to the file that gives it.
  std::string path(const char* name) const {
    return text(name).empty() ? "" : (file.parent_path() / text(name)).string();
  }

  /// The value of the field `<name>-data`, or else the content of the file that the field `<name>` points to.
  std::string content(const std::string& name) const {
    const auto& inline_data = text((name + "-data").c_str());
    if (inline_data.empty()) return path(name.c_str()).empty() ? "" : read_file(path(name.c_str()));
    if (auto decoded = from_base64(inline_data)) return std::move(*decoded);
    throw BadInput(fmt::format("{}: {}-data is not base64", file.string(), name));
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
        entries.try_emplace({section, text_of(member(item, "name"))}, Entry{member(item, section), file});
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

ExecPlugin plugin_of(const Entry& user, const ClusterAccess& access) {
  const Entry exec{member(user.fields, "exec"), user.file};
  const bool is_path = exec.text("command").find('/') != std::string::npos;
  ExecPlugin plugin{exec.text("apiVersion"), is_path ? exec.path("command") : exec.text("command")};
  for (const auto& argument : member(exec.fields, "args")) plugin.arguments.push_back(text_of(argument));
  for (const auto& each : member(exec.fields, "env")) {
    plugin.environment[text_of(member(each, "name"))] = text_of(member(each, "value"));
  }
  if (member(exec.fields, "provideClusterInfo") == true) {
    plugin.cluster =
        to_text({{"server", access.url}, {"certificate-authority-data", to_base64(access.authority)}});
  }
  return plugin;
}

ClusterAccess from_files(const Merged& merged, const std::string& wanted) {
  const auto& name = wanted.empty() ? merged.current_context : wanted;
  if (name.empty()) throw BadInput(merged.files + ": there is no current-context; set one, or give --context");
  const auto& context = merged.at("context", name);
  const auto& cluster = merged.at("cluster", context.text("cluster"));
  cluster.refuse_any({"proxy-url"}, "give a server that can be reached directly");
  ClusterAccess access;
  set_url(access, cluster.text("server"));
  if (!cluster.text("tls-server-name").empty()) access.server_name = cluster.text("tls-server-name");
  access.authority = cluster.content("certificate-authority");
  access.skip_verification = member(cluster.fields, "insecure-skip-tls-verify") == true;
  if (!context.text("namespace").empty()) access.namespace_name = context.text("namespace");
  if (context.text("user").empty()) return access;

  const auto& user = merged.at("user", context.text("user"));
  user.refuse_any({"auth-provider", "username", "as", "as-groups"},
                  "use a certificate, a token or an exec plugin");
  access.certificate = user.content("client-certificate");
  access.key = user.content("client-key");
  access.token = user.text("token");
  access.token_file = user.path("tokenFile");
  if (member(user.fields, "exec").is_object()) access.plugin = plugin_of(user, access);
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
  set_url(access, fmt::format("https://{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]",
                              variable("KUBERNETES_SERVICE_PORT")));
  access.authority = read_file(folder / "ca.crt");
  access.from_inside = true;
  access.token_file = folder / "token";
  return access;
}

}  // namespace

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
  return merged.files.empty() ? from_service_account() : from_files(merged, context);
}

}  // namespace oncue
