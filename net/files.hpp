#pragma once

#include <filesystem>
#include <string>

// These throw BadInput, which names the file.
namespace oncue {

/// A gzip file is unpacked.
std::string read_file(const std::filesystem::path& file);

/// Only the owner can read the file, and a reader sees all of it or none.
void write_private_file(const std::filesystem::path& file, const std::string& text);

/// As UTF-8, however it was saved. The name "-" stands for standard input.
std::string read_text(const std::filesystem::path& file);

}  // namespace oncue
