#include "app/io/manifest_files.hpp"

#include <array>

#include <boost/algorithm/string/case_conv.hpp>
#include <fmt/core.h>

#include "app/io/output.hpp"
#include "core/common/lookup.hpp"
#include "net/files.hpp"

namespace oncue {
namespace {

namespace fs = std::filesystem;

std::vector<fs::path> files_at(const fs::path& path) {
  if (std::error_code ignored; !fs::is_directory(path, ignored)) return {path};
  std::vector<fs::path> files;
  for (const auto& entry : fs::directory_iterator(path)) {
    const auto ending = boost::to_lower_copy(entry.path().extension().string());
    // Editors and macOS leave hidden files beside the real ones.
    if (contains(std::array{".yaml", ".yml", ".json"}, ending) &&
        !entry.path().filename().string().starts_with('.'))
      files.push_back(entry.path());
  }
  std::ranges::sort(files);
  return files;
}

void add(Manifest manifest, std::vector<Manifest>& manifests, const Remarks& remarks) {
  const auto name = text_of(member(manifest.document, "kind"));
  if (name.empty())
    return remarks(manifest.remark({"", "a document has no kind; each must be a Kubernetes object"}));
  if (!name.ends_with("List") || !manifest.document.contains("items"))
    return manifests.push_back(std::move(manifest));
  auto& items = manifest.document["items"];
  if (!items.is_array() && !items.is_null()) return remarks(manifest.remark({"items", "must be a list"}));
  for (std::size_t index = 0; index < items.size(); ++index) {
    auto& item = items[index];
    // The API omits `kind` and `apiVersion` from the items of a JobList and its like.
    if (item.is_object() && name != "List") {
      item.emplace("kind", name.substr(0, name.size() - 4));
      item.emplace("apiVersion", member(manifest.document, "apiVersion"));
    }
    add({manifest.file, nullptr, std::move(item), manifest.source, item_path(manifest.place + ".items", index)},
        manifests, remarks);
  }
}

/// Moves the file name and the line number at the start of a read error into the Remark's own fields.
Remark remark_on(const std::string& file, std::string message) {
  if (message.starts_with(file + ": ")) message.erase(0, file.size() + 2);
  const auto colon = message.find(": ");
  const auto line =
      message.starts_with("line ") ? parse_integer<std::size_t>(message.substr(5, colon - 5)) : std::nullopt;
  return {.file = file, .line = line.value_or(0), .problem = {"", message.substr(line ? colon + 2 : 0)}};
}

}  // namespace

std::string Remark::text() const {
  std::vector<std::string> parts{line == 0 ? file : fmt::format("{}:{}", file, line), object, problem.field,
                                 problem.message};
  std::erase(parts, "");
  return joined(parts, ": ");
}

void stop_at_error(const Remark& remark) {
  if (remark.level == Remark::Level::Error) throw BadInput(remark.text());
  warn(remark.text());
}

Remark Manifest::remark(Problem problem, Remark::Level level) const {
  const auto& type = text_of(member(document, "kind"));
  const auto& name = text_of(at_path(document, "metadata.name"));
  return {level, file, source->line_of(place + "." + problem.field),
          name.empty() ? type : fmt::format("{} \"{}\"", type, name), std::move(problem)};
}

std::vector<Manifest> read_documents(const std::vector<std::string>& paths, const Remarks& remarks) {
  std::vector<Manifest> manifests;
  for (const auto& path : paths) {
    const auto files = files_at(path);
    if (files.empty()) remarks(remark_on(path, "the folder has no .yaml, .yml or .json file"));
    for (const auto& file : files) {
      std::string text;
      std::vector<Json> documents;
      try {
        documents = parse_yaml(text = read_text(file));
      } catch (const BadInput& error) {
        remarks(remark_on(file, error.what()));
        continue;
      }
      if (documents.empty()) remarks({Remark::Level::Warning, file, 0, "", {"", "it has no objects"}});
      const auto source = std::make_shared<YamlSource>(std::move(text));
      for (std::size_t index = 0; index < documents.size(); ++index)
        add({file, nullptr, std::move(documents[index]), source, std::to_string(index)}, manifests, remarks);
    }
  }
  return manifests;
}

}  // namespace oncue
