#include "core/common/digest.hpp"

#include <array>

#include <fmt/core.h>
#include <openssl/sha.h>

namespace oncue {

std::string short_digest(const std::string& text) {
  std::array<unsigned char, SHA_DIGEST_LENGTH> digest{};
  SHA1(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("{:02x}{:02x}{:x}", digest[0], digest[1], digest[2] >> 4U);
}

std::string shape_digest(const std::string& text) {
  std::array<unsigned char, SHA256_DIGEST_LENGTH> digest{};
  SHA256(reinterpret_cast<const unsigned char*>(text.data()), text.size(), digest.data());
  return fmt::format("{:02x}{:02x}{:02x}{:02x}", digest[0], digest[1], digest[2], digest[3]);
}

std::uint32_t spread(std::string_view name, std::uint32_t parts) {
  // FNV-1a. Its low bits alone are weak, so the high half is folded in.
  std::uint64_t hash = 0xcbf29ce484222325U;
  for (const char symbol : name) hash = (hash ^ static_cast<unsigned char>(symbol)) * 0x100000001b3U;
  return static_cast<std::uint32_t>((hash ^ hash >> 32U) % parts);
}

}  // namespace oncue
