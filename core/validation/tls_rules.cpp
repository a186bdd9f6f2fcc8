#include "core/validation/tls_rules.hpp"

#include <array>
#include <map>

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

constexpr std::array tls12_suites{"TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA",
                                  "TLS_ECDHE_ECDSA_WITH_AES_128_CBC_SHA256",
                                  "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256",
                                  "TLS_ECDHE_ECDSA_WITH_AES_256_CBC_SHA",
                                  "TLS_ECDHE_ECDSA_WITH_AES_256_GCM_SHA384",
                                  "TLS_ECDHE_ECDSA_WITH_CHACHA20_POLY1305_SHA256",
                                  "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA",
                                  "TLS_ECDHE_RSA_WITH_AES_128_CBC_SHA256",
                                  "TLS_ECDHE_RSA_WITH_AES_128_GCM_SHA256",
                                  "TLS_ECDHE_RSA_WITH_AES_256_CBC_SHA",
                                  "TLS_ECDHE_RSA_WITH_AES_256_GCM_SHA384",
                                  "TLS_ECDHE_RSA_WITH_CHACHA20_POLY1305_SHA256",
                                  "TLS_RSA_WITH_AES_128_CBC_SHA",
                                  "TLS_RSA_WITH_AES_128_CBC_SHA256",
                                  "TLS_RSA_WITH_AES_128_GCM_SHA256",
                                  "TLS_RSA_WITH_AES_256_CBC_SHA",
                                  "TLS_RSA_WITH_AES_256_GCM_SHA384"};
/// As in Kueue, these are always on, whether they are listed or not.
constexpr std::array tls13_suites{"TLS_AES_128_GCM_SHA256", "TLS_AES_256_GCM_SHA384",
                                  "TLS_CHACHA20_POLY1305_SHA256"};
constexpr std::array broken_suites{"TLS_ECDHE_ECDSA_WITH_RC4_128_SHA", "TLS_ECDHE_RSA_WITH_3DES_EDE_CBC_SHA",
                                   "TLS_ECDHE_RSA_WITH_RC4_128_SHA", "TLS_RSA_WITH_3DES_EDE_CBC_SHA",
                                   "TLS_RSA_WITH_RC4_128_SHA"};
constexpr std::array post_quantum_groups{4587, 4588, 4589};

std::vector<std::string> read_cipher_suites(const Json& names, Findings& findings) {
  std::vector<std::string> suites;
  for (std::size_t index = 0; index < names.size(); ++index) {
    const auto path = item_path("tls.cipherSuites", index);
    auto name = text_of(names[index]);
    // Kubernetes also takes these suites by an older name.
    if (name.ends_with("_WITH_CHACHA20_POLY1305")) name += "_SHA256";
    if (contains(tls12_suites, name)) {
      suites.push_back(std::move(name));
    } else if (contains(broken_suites, name)) {
      findings.warnings.push_back(fmt::format("{}: oncue never offers {}, which is insecure", path, name));
    } else if (!contains(tls13_suites, name)) {
      findings.refuse(path, fmt::format("unknown cipher suite {:.80}; write it like {}", to_text(names[index]),
                                        "TLS_ECDHE_ECDSA_WITH_AES_128_GCM_SHA256"));
    }
  }
  return suites;
}

std::vector<std::string> read_groups(const Json& numbers, Findings& findings) {
  static const std::map<int, std::string> names{{23, "P-256"}, {24, "P-384"}, {25, "P-521"}, {29, "X25519"}};
  constexpr auto choices = "23 (P-256), 24 (P-384), 25 (P-521) or 29 (X25519)";
  std::vector<std::string> groups;
  for (std::size_t index = 0; index < numbers.size(); ++index) {
    const auto path = item_path("tls.curvePreferences", index);
    const int number = numbers[index];
    if (const auto* name = lookup(names, number)) {
      groups.push_back(*name);
    } else if (contains(post_quantum_groups, number)) {
      findings.warnings.push_back(
          fmt::format("{}: oncue has no post-quantum key exchange, so it does not offer {}", path, number));
    } else {
      findings.refuse(path, fmt::format("unknown curve {}; use {}", number, choices));
    }
  }
  // Falling back to OpenSSL's groups would offer what the setting forbids.
  if (groups.empty() && !numbers.empty())
    findings.refuse("tls.curvePreferences", fmt::format("oncue has none of these; add {}", choices));
  return groups;
}

}  // namespace

TlsSettings read_tls_settings(const Json& tls, bool own_certificate, Findings& findings) {
  const auto& listed = member(tls, "cipherSuites");
  TlsSettings settings{member(tls, "minVersion") != "VersionTLS13", read_cipher_suites(listed, findings),
                       read_groups(member(tls, "curvePreferences"), findings)};
  if (listed.empty()) return settings;
  const auto is_ecdsa = [](const std::string& name) { return name.starts_with("TLS_ECDHE_ECDSA_"); };
  if (!settings.allows_tls12) {
    findings.refuse("tls.cipherSuites", "has no effect with minVersion VersionTLS13; remove one of the two");
  } else if (settings.cipher_suites.empty()) {
    settings.allows_tls12 = false;
  } else if (own_certificate && std::ranges::none_of(settings.cipher_suites, is_ecdsa)) {
    findings.warnings.emplace_back(
        "tls.cipherSuites: only clients with TLS 1.3 can connect, because oncue's own certificate has an ECDSA "
        "key; add a TLS_ECDHE_ECDSA suite");
  }
  return settings;
}

}  // namespace oncue
