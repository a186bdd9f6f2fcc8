#include "net/kubernetes/client_credentials.hpp"

#include <boost/algorithm/string/trim.hpp>
#include <fmt/core.h>

#include "core/common/time.hpp"
#include "core/schema/json.hpp"
#include "net/files.hpp"
#include "net/kubernetes/exec_plugin.hpp"
#include "net/kubernetes/request_headers.hpp"

namespace oncue {
namespace {

constexpr Seconds token_file_life{60};

/// How long before their expiry to renew credentials. A plugin may answer from a cache of its own, with the
/// same expiry again, so the last seconds get no early renewal.
Duration renewal_lead(Duration life) {
  return life < Seconds(4) ? Duration::zero() : std::min<Duration>(life / 2, Seconds(60));
}

ClientCredentials credentials_in(const std::string& output, Time now) {
  // The plugin's output is secret even when it is not JSON, so no error may quote it.
  const auto status = member(Json::parse(output, nullptr, false), "status");
  ClientCredentials credentials{text_of(member(status, "token")),
                                text_of(member(status, "clientCertificateData")),
                                text_of(member(status, "clientKeyData"))};
  if (credentials.token.empty() && credentials.certificate.empty())
    throw BadInput("it printed no ExecCredential with a token or a certificate");
  if (!fits_in_header(credentials.token)) throw BadInput("its token has a line break or a control character");
  if (const auto given = parse_time(text_of(member(status, "expirationTimestamp")))) {
    const auto expiry = std::clamp<Time>(*given, now, now + std::chrono::days(1));
    credentials.expires_at = expiry;
    credentials.stale_at = expiry - renewal_lead(expiry - now);
  }
  return credentials;
}

ClientCredentials ask_plugin(const ExecPlugin& plugin, std::uint64_t previous, const std::stop_token& stop) {
  using Clock = ClientCredentials::Clock;
  auto& cache = *plugin.cache;
  std::unique_lock lock(cache.mutex);
  if (!cache.changed.wait(lock, stop, [&] { return !cache.running; })) throw BadInput("oncue is stopping");
  if (cache.credentials.serial > previous && Clock::now() < cache.credentials.expires_at)
    return cache.credentials;
  cache.running = true;
  lock.unlock();
  std::optional<ClientCredentials> fresh;
  std::string problem;
  try {
    const auto output = run_plugin(plugin, stop);
    fresh = credentials_in(output, std::chrono::floor<Duration>(Clock::now()));
  } catch (const std::exception& error) {
    problem = error.what();
  }
  lock.lock();
  cache.running = false;
  cache.changed.notify_all();
  if (!fresh) throw BadInput(fmt::format("the credential plugin {} failed: {}", plugin.command, problem));
  fresh->serial = cache.credentials.serial + 1;
  return cache.credentials = *fresh;
}

}  // namespace

ClientCredentials obtain_credentials(const ClusterAccess& access, const ClientCredentials& previous,
                                     const std::stop_token& stop) {
  if (access.plugin) return ask_plugin(*access.plugin, previous.serial, stop);
  ClientCredentials credentials{access.token, access.certificate, access.key};
  if (access.token_file.empty()) return credentials;
  credentials.token = boost::trim_copy(read_text(access.token_file));
  if (!fits_in_header(credentials.token))
    throw BadInput(access.token_file + ": a token file must hold one line, with no control character");
  credentials.stale_at = ClientCredentials::Clock::now() + token_file_life;
  return credentials;
}

}  // namespace oncue
