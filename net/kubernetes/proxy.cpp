#include "net/kubernetes/proxy.hpp"

#include <map>
#include <optional>
#include <vector>

#include <boost/algorithm/string.hpp>
#include <boost/asio/ip/address.hpp>
#include <boost/asio/ip/network_v4.hpp>
#include <boost/asio/ip/network_v6.hpp>
#include <boost/url/parse.hpp>
#include <boost/url/url.hpp>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"

namespace oncue {
namespace {

namespace ip = boost::asio::ip;

std::optional<ip::address> ip_address_of(const std::string& text) {
  boost::system::error_code error;
  auto address = ip::make_address(text, error);
  if (error) return std::nullopt;
  if (address.is_v6() && address.to_v6().is_v4_mapped())
    return ip::make_address_v4(ip::v4_mapped, address.to_v6());
  return address;
}

bool is_in_range(const ip::address& address, const std::string& cidr) {
  boost::system::error_code error;
  if (address.is_v4()) {
    const auto range = ip::make_network_v4(cidr, error);
    return !error && ip::network_v4(address.to_v4(), range.prefix_length()).canonical() == range.canonical();
  }
  const auto range = ip::make_network_v6(cidr, error);
  return !error && ip::network_v6(address.to_v6(), range.prefix_length()).canonical() == range.canonical();
}

/// Whether one entry of NO_PROXY names the server.
bool names_server(std::string entry, const std::string& host, const std::string& port) {
  if (entry == "*") return true;
  const auto address = ip_address_of(host);
  if (entry.find('/') != std::string::npos) return address && is_in_range(*address, entry);
  if (const auto colon = entry.rfind(':'); colon != std::string::npos && !ip_address_of(entry)) {
    if (entry.substr(colon + 1) != port) return false;
    entry = boost::trim_copy_if(entry.substr(0, colon), boost::is_any_of("[]"));
  }
  if (address) return ip_address_of(entry) == address;
  if (entry.starts_with("*.")) entry.erase(0, 1);
  if (entry.starts_with('.')) return host.ends_with(entry);
  return !entry.empty() && (host == entry || host.ends_with("." + entry));
}

}  // namespace

std::string proxy_address(const std::string& text) {
  static const std::map<std::string, std::uint16_t> default_ports{
      {"http", 80}, {"https", 443}, {"socks5", 1080}, {"socks5h", 1080}};
  const auto whole = text.find("://") == std::string::npos ? "http://" + text : text;
  const auto parsed = boost::urls::parse_uri(whole);
  const auto scheme = parsed ? boost::to_lower_copy(std::string(parsed->scheme())) : "";
  const auto* default_port = lookup(default_ports, scheme);
  if (!default_port || parsed->encoded_host().empty())
    throw BadInput("must be an http, https or socks5 URL, such as http://proxy.example:3128");
  boost::urls::url address(*parsed);
  // Go lets a SOCKS proxy resolve the server's name. libcurl does so only for socks5h.
  address.set_scheme(scheme == "socks5" ? "socks5h" : scheme);
  if (address.port().empty()) address.set_port_number(*default_port);
  return std::string(address.encoded_origin());
}

bool bypasses_proxy(const std::string& host, const std::string& port, const std::string& no_proxy) {
  const auto name = boost::to_lower_copy(host);
  if (const auto address = ip_address_of(name); name == "localhost" || (address && address->is_loopback()))
    return true;
  std::vector<std::string> entries;
  boost::split(entries, boost::to_lower_copy(no_proxy), boost::is_any_of(","));
  return std::ranges::any_of(
      entries, [&](const std::string& entry) { return names_server(boost::trim_copy(entry), name, port); });
}

}  // namespace oncue
