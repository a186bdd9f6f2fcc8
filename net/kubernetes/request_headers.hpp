#pragma once

#include <string_view>

#include "net/kubernetes/kubeconfig.hpp"

namespace oncue {

/// Whether `text` has no control character. A line break in a header's value would start another header.
bool fits_in_header(std::string_view text);

/// The headers of every request to a cluster, as libcurl takes them. Each value must satisfy `fits_in_header`.
std::vector<std::string> common_headers(const ClusterAccess& access, const std::string& token);

/// "host:port", with brackets round an IPv6 address.
std::string host_and_port(const std::string& host, const std::string& port);

}  // namespace oncue
