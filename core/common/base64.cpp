#include "core/common/base64.hpp"

#include <vector>

#include <openssl/evp.h>

namespace oncue {

std::string to_base64(const std::string& bytes) {
  const std::vector<unsigned char> input(bytes.begin(), bytes.end());
  std::vector<unsigned char> output(bytes.size() / 3 * 4 + 5);
  const auto length = EVP_EncodeBlock(output.data(), input.data(), static_cast<int>(input.size()));
  return {output.begin(), output.begin() + length};
}

std::optional<std::string> from_base64(std::string text) {
  std::erase_if(text, [](unsigned char symbol) { return std::isspace(symbol) != 0; });
  const std::vector<unsigned char> input(text.begin(), text.end());
  std::vector<unsigned char> output(text.size() + 3);
  const auto length = EVP_DecodeBlock(output.data(), input.data(), static_cast<int>(input.size()));
  const auto padding = static_cast<int>(text.ends_with("=")) + static_cast<int>(text.ends_with("=="));
  if (length < padding) return std::nullopt;
  return std::string(output.begin(), output.begin() + length - padding);
}

}  // namespace oncue
