#pragma once

#include <cstdint>
#include <initializer_list>
#include <string_view>

namespace oncue {

/// The first eight bytes, big-endian, of the SHA-256 of the parts, each followed by a zero byte. It is part of
/// the store's format.
std::uint64_t checksum_of(std::initializer_list<std::string_view> parts);

}  // namespace oncue
