#include "app/io/join_file.hpp"

#include <fmt/core.h>

#include "app/daemon/startup.hpp"
#include "core/schema/json.hpp"
#include "net/files.hpp"

namespace oncue {

JoinFile JoinFile::read(const std::filesystem::path& file) {
  const auto content = Json::parse(read_text(file), nullptr, false);
  JoinFile join{.credentials = {text_of(member(content, "authority")), text_of(member(content, "certificate")),
                                text_of(member(content, "key"))}};
  for (const auto& address : member(content, "addresses")) {
    if (text_of(address).empty()) continue;
    Address::parse((file.string() + ": the address").c_str(), text_of(address));
    join.addresses.push_back(text_of(address));
  }
  if (join.addresses.empty()) {
    throw BadInput(
        fmt::format("{}: not a join file with an address and a certificate; copy the one that a hub with "
                    "--peers has written",
                    file.string()));
  }
  return join;
}

void JoinFile::write(const std::filesystem::path& file) const {
  const Json content{{"addresses", addresses},
                     {"authority", credentials.authority},
                     {"certificate", credentials.certificate},
                     {"key", credentials.key}};
  write_private_file(file, content.dump(2) + "\n");
}

}  // namespace oncue
