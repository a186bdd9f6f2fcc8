#include "net/kubernetes/client_credentials.hpp"

#include <future>

#include <boost/algorithm/string/trim.hpp>
#include <boost/asio/io_context.hpp>
#include <boost/process.hpp>
#include <fmt/core.h>

#include "core/common/time.hpp"
#include "core/schema/json.hpp"
#include "net/files.hpp"

namespace oncue {
namespace {

namespace process = boost::process;

constexpr Seconds token_file_life{60};
constexpr Seconds plugin_limit{30};

std::string run(const ExecPlugin& plugin) {
  Json request{
      {"apiVersion", plugin.api_version}, {"kind", "ExecCredential"}, {"spec", {{"interactive", false}}}};
  if (!plugin.cluster.empty()) request["spec"]["cluster"] = parse_json(plugin.cluster);
  process::environment variables = boost::this_process::environment();
  for (const auto& [name, value] : plugin.environment) variables[name] = value;
  variables["KUBERNETES_EXEC_INFO"] = to_text(request);
  const bool is_path = plugin.command.find('/') != std::string::npos;
  const auto program = is_path ? plugin.command : process::search_path(plugin.command).string();
  if (program.empty()) throw BadInput("it is not on the PATH");

  boost::asio::io_context context;
  std::future<std::string> output;
  process::child child(process::exe = program, process::args = plugin.arguments, variables,
                       process::std_in<process::null, process::std_out> output, context);
  context.run_for(plugin_limit);
  if (!context.stopped()) throw BadInput(fmt::format("it did not end in {} seconds", plugin_limit.count()));
  child.wait();
  if (child.exit_code() != 0) throw BadInput(fmt::format("it ended with code {}", child.exit_code()));
  return output.get();
}

void ask_plugin(const ExecPlugin& plugin, ClientCredentials& credentials) {
  // The plugin's output is secret even when it is not JSON, so no error may quote it.
  const auto status = member(Json::parse(run(plugin), nullptr, false), "status");
  credentials.token = text_of(member(status, "token"));
  if (const auto& certificate = text_of(member(status, "clientCertificateData")); !certificate.empty()) {
    credentials.certificate = certificate;
    credentials.key = text_of(member(status, "clientKeyData"));
  } else if (credentials.token.empty()) {
    throw BadInput("it printed no ExecCredential with a token or a certificate");
  }
  if (const auto expiry = parse_time(text_of(member(status, "expirationTimestamp")))) {
    credentials.stale_at = std::min<Time>(
        *expiry, std::chrono::floor<Duration>(std::chrono::system_clock::now()) + std::chrono::days(1));
  }
}

}  // namespace

ClientCredentials obtain_credentials(const ClusterAccess& access) {
  ClientCredentials credentials{access.token, access.certificate, access.key};
  if (!access.token_file.empty()) {
    credentials.token = boost::trim_copy(read_text(access.token_file));
    credentials.stale_at = std::chrono::system_clock::now() + token_file_life;
  } else if (access.plugin && credentials.token.empty()) {
    try {
      ask_plugin(*access.plugin, credentials);
    } catch (const std::runtime_error& error) {
      throw BadInput(fmt::format("the credential plugin {} failed: {}", access.plugin->command, error.what()));
    }
  }
  return credentials;
}

}  // namespace oncue
