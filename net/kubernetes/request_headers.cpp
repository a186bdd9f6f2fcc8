#include "net/kubernetes/request_headers.hpp"

#include <algorithm>

#include "core/schema/paths.hpp"

namespace oncue {

bool fits_in_header(std::string_view text) {
  return std::ranges::none_of(text, [](unsigned char each) { return each < ' ' || each == 0x7f; });
}

std::vector<std::string> common_headers(const ClusterAccess& access, const std::string& token) {
  // Without the empty Expect, libcurl would wait for the server's consent before it sends a large body.
  std::vector<std::string> headers{"User-Agent: oncue", "Accept: application/json", "Expect:"};
  const auto add = [&](const std::string& name, const std::string& value) {
    // libcurl drops a header whose value is blank, unless a semicolon stands for the colon.
    headers.push_back(value.find_first_not_of(' ') == std::string::npos ? name + ";" : name + ": " + value);
  };
  if (access.server_name != access.host) add("Host", host_and_port(access.host, access.port));
  if (!token.empty()) add("Authorization", "Bearer " + token);
  const auto& as = access.impersonation;
  if (!as.user.empty()) add("Impersonate-User", as.user);
  if (!as.uid.empty()) add("Impersonate-Uid", as.uid);
  for (const auto& group : as.groups) add("Impersonate-Group", group);
  for (const auto& [key, values] : as.extra) {
    for (const auto& value : values) add("Impersonate-Extra-" + percent_encoded(key), value);
  }
  return headers;
}

std::string host_and_port(const std::string& host, const std::string& port) {
  return (host.find(':') == std::string::npos ? host : "[" + host + "]") + ":" + port;
}

}  // namespace oncue
