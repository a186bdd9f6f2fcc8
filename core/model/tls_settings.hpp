#pragma once

#include <cstdint>
#include <string>
#include <vector>

namespace oncue {

/// The Configuration's `tls`. An empty list leaves the choice to OpenSSL.
struct TlsSettings {
  bool allows_tls12 = true;
  /// For TLS 1.2, by their IANA names.
  std::vector<std::string> cipher_suites;
  /// Key exchange groups, by the names that OpenSSL knows.
  std::vector<std::string> groups;
};

}  // namespace oncue
