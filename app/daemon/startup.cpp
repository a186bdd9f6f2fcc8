#include "app/daemon/startup.hpp"

#include <array>
#include <random>

#include <fmt/core.h>
#include <unistd.h>

#include "core/common/lookup.hpp"

namespace oncue {

Address Address::parse(const char* option, const std::string& text) {
  if (text.empty()) return {};
  const auto colon = text.rfind(':');
  const auto port = parse_integer<std::uint16_t>(text.substr(colon + 1));
  if (colon == std::string::npos || !port || text.substr(0, colon).ends_with(':'))
    throw BadInput(fmt::format("{} {}: write it like 127.0.0.1:6443, [::1]:6443 or :6443", option, text));
  auto host = text.substr(0, colon);
  std::erase_if(host, [](char symbol) { return symbol == '[' || symbol == ']'; });
  if (host.empty()) host = every_address;
  return {host == "localhost" ? Address{}.host : host, *port};
}

Address Address::with_both_families() const { return {is_wildcard() ? every_address : host, port}; }

std::string Address::text() const {
  return fmt::format("{}:{}", host.find(':') == std::string::npos ? host : "[" + host + "]", port);
}

std::string Address::url() const { return "https://" + (is_wildcard() ? Address{.port = port} : *this).text(); }

std::string host_name() {
  std::array<char, 256> host{};
  gethostname(host.data(), host.size() - 1);
  return host.data();
}

std::optional<Address> metrics_address(const ClusterSettings& settings, bool in_pod) {
  auto text = settings.metrics.bind_address;
  if (text.empty() && in_pod) text = ":8443";
  if (text.empty() || text == "0") return std::nullopt;
  return Address::parse("metrics.bindAddress", text).with_both_families();
}

StopSignals::StopSignals() {
  sigemptyset(&signals_);
  for (const int each : {SIGTERM, SIGINT, SIGUSR1}) sigaddset(&signals_, each);
  pthread_sigmask(SIG_BLOCK, &signals_, nullptr);
  // A closed connection, or a limit on file size, then fails the system call instead of killing the process.
  for (const int each : {SIGPIPE, SIGXFSZ}) std::signal(each, SIG_IGN);
}

bool StopSignals::wait(std::optional<Duration> limit, const char* failure) const {
  int received = 0;
  if (limit) {
    const timespec span{limit->count() / 1000, limit->count() % 1000 * 1'000'000};
    received = sigtimedwait(&signals_, nullptr, &span);
  } else {
    sigwait(&signals_, &received);
  }
  if (received == SIGUSR1) throw std::runtime_error(failure);
  return received > 0;
}

void StopSignals::fail() { kill(getpid(), SIGUSR1); }

std::uint64_t random_seed() {
  std::random_device device;
  return std::uint64_t{device()} << 32U | device();
}

}  // namespace oncue
