#pragma once

#include <string>

namespace oncue {

/// A proxy's address as libcurl takes it, with a scheme and a port. `text` is as in `proxy-url` or HTTPS_PROXY.
/// Throws BadInput, which does not quote `text`, because that may hold a password.
std::string proxy_address(const std::string& text);

/// Whether a server is reached directly although HTTPS_PROXY is set, by the rules of Go's net/http. libcurl's
/// own differ: they know no ports, and would send loopback through the proxy. `host` has no brackets.
bool bypasses_proxy(const std::string& host, const std::string& port, const std::string& no_proxy);

}  // namespace oncue
