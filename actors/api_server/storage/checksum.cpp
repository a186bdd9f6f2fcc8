#include "actors/api_server/storage/checksum.hpp"

#include <array>
#include <string>

#include <boost/endian/conversion.hpp>
#include <openssl/sha.h>

namespace oncue {

std::uint64_t checksum_of(std::initializer_list<std::string_view> parts) {
  std::string bytes;
  for (const auto part : parts) bytes.append(part).push_back('\0');
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(bytes.data()), bytes.size(), digest.data());
  return boost::endian::load_big_u64(digest.data());
}

}  // namespace oncue
