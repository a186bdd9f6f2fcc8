#include "core/validation/configuration_source.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {
namespace {

constexpr auto kueues_key = "controller_manager_config.yaml";

std::string title_of(const Json& document) {
  const auto& kind = text_of(member(document, "kind"));
  const auto& name = text_of(at_path(document, "metadata.name"));
  if (kind.empty()) return "a document without a kind";
  return name.empty() ? "a " + kind : fmt::format("{} \"{}\"", kind, name);
}

std::vector<Json> with_lists_unpacked(std::vector<Json> documents) {
  std::vector<Json> unpacked;
  for (auto& document : documents) {
    const auto kind = text_of(member(document, "kind"));
    if (kind != "List" && kind != "ConfigMapList") {
      unpacked.push_back(std::move(document));
      continue;
    }
    for (auto& item : document["items"]) {
      // The API omits the kind from the items of a ConfigMapList.
      if (kind != "List" && item.is_object()) item["kind"] = "ConfigMap";
      unpacked.push_back(std::move(item));
    }
  }
  return unpacked;
}

const Json& only_holder(const std::vector<Json>& documents) {
  const Json* holder = nullptr;
  for (const auto& document : documents) {
    if (member(document, "kind") != "Configuration" && !configuration_key(document)) continue;
    if (holder) {
      throw BadInput(
          fmt::format("it has two Configurations, {} and {}; keep one", title_of(*holder), title_of(document)));
    }
    holder = &document;
  }
  if (holder) return *holder;
  throw BadInput(
      fmt::format("expected apiVersion: config.kueue.x-k8s.io/v1beta2 and kind: Configuration, or a ConfigMap "
                  "with that under "
                  "the key {}",
                  kueues_key));
}

std::vector<Json> documents_in(const Json& config_map, const std::string& key) try {
  return find_configuration(parse_yaml(text_of(config_map["data"][key]))).documents;
} catch (const BadInput& error) {
  throw BadInput(fmt::format("{}: data[{}]: {}", title_of(config_map), key, error.what()));
}

}  // namespace

std::optional<std::string> configuration_key(const Json& document) {
  const auto& data = member(document, "data");
  if (member(document, "kind") != "ConfigMap" || !data.is_object()) return std::nullopt;
  for (const auto& key : {std::string(kueues_key), std::string("configuration.yaml"),
                          data.size() == 1 ? data.begin().key() : ""}) {
    // Other controllers keep their own settings under the same keys.
    if (text_of(member(data, key)).find("config.kueue.x-k8s.io/") != std::string::npos) return key;
  }
  return std::nullopt;
}

ConfigurationSource find_configuration(std::vector<Json> documents) {
  documents = with_lists_unpacked(std::move(documents));
  const auto& holder = only_holder(documents);
  const auto key = configuration_key(holder);
  auto source = key ? ConfigurationSource{documents_in(holder, *key), holder}
                    : ConfigurationSource{std::vector<Json>(1, holder), nullptr};
  for (const auto& document : documents) {
    if (member(document, "kind") == "JobKind") {
      source.documents.push_back(document);
    } else if (!key && &document != &holder) {
      throw BadInput(fmt::format("only JobKinds may stand beside the Configuration; move {} to another file",
                                 title_of(document)));
    }
  }
  return source;
}

std::string text_of_documents(const std::vector<Json>& documents) {
  std::vector<std::string> texts;
  std::ranges::transform(documents, std::back_inserter(texts), to_text);
  return joined(texts, "\n---\n");
}

std::string without_config_map(const std::string& text) {
  const auto source = find_configuration(parse_yaml(text));
  if (source.config_map.is_null()) return text;
  std::vector<std::string> texts;
  std::ranges::transform(source.documents, std::back_inserter(texts), to_yaml);
  return joined(texts, "\n---\n") + "\n";
}

}  // namespace oncue
