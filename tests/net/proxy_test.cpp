#include "net/kubernetes/proxy.hpp"

#include <gmock/gmock.h>

#include "core/common/bad_input.hpp"

namespace oncue {
namespace {

TEST(Proxy, NoProxyIsReadAsGoReadsIt) {
  struct Case {
    std::string host;
    std::string no_proxy;
    bool direct;
  };
  for (const auto& [host, no_proxy, direct] : std::vector<Case>{
           {"api.example", "", false},
           {"api.example", ",", false},
           {"api.example", "other, *", true},
           {"localhost", "", true},
           {"127.3.2.1", "", true},
           {"::1", "", true},
           {"API.example", "other , api.EXAMPLE", true},
           {"api.example", "example", true},
           {"api.example", "ample", false},
           {"api.example", ".example", true},
           {"api.example", "*.example", true},
           {"api.example", ".api.example", false},
           {"api.example", "api.example:6443", true},
           {"api.example", "api.example:443", false},
           {"api.example", "0.0.0.0/0", false},
           {"192.0.2.1", "192.0.2.1", true},
           {"192.0.2.1", "192.0.2.1:443", false},
           {"192.0.2.1", "2.1", false},
           {"192.0.2.1", "192.0.2.9/24", true},
           {"192.0.2.1", "192.0.2.128/25,192.0.2.0/99,::/0", false},
           {"::ffff:192.0.2.1", "192.0.2.0/24", true},
           {"2001:db8::1", "2001:DB8:0::1", true},
           {"2001:db8::1", "[2001:db8::1]:6443", true},
           {"2001:db8::1", "[2001:db8::1]:443", false},
           {"2001:db8::1", "2001:db8::/32", true},
           {"2001:db8::1", "2001:db9::/32,0.0.0.0/0", false},
       }) {
    EXPECT_EQ(bypasses_proxy(host, "6443", no_proxy), direct) << host << " with " << no_proxy;
  }
}

TEST(Proxy, AnAddressGetsGosDefaults) {
  EXPECT_EQ(proxy_address("proxy.example"), "http://proxy.example:80");
  EXPECT_EQ(proxy_address("me:p%40ss@proxy.example:3128"), "http://me:p%40ss@proxy.example:3128");
  EXPECT_EQ(proxy_address("https://[2001:db8::1]/"), "https://[2001:db8::1]:443");
  EXPECT_EQ(proxy_address("socks5://proxy.example"), "socks5h://proxy.example:1080");
  for (const auto* wrong : {"ftp://proxy.example", "http://", "a proxy"})
    EXPECT_THROW(proxy_address(wrong), BadInput) << wrong;
}

}  // namespace
}  // namespace oncue
