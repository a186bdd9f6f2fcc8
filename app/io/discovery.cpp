#include "app/io/discovery.hpp"

#include "core/common/lookup.hpp"

namespace oncue {

std::optional<ServedResource> discover(ClusterReader& reader, const std::string& word) {
  std::vector<std::string> paths{"/api/v1"};
  for (const auto groups = member(reader.get("/apis"), "groups"); const auto& group : groups)
    paths.push_back("/apis/" + text_of(at_path(group, "preferredVersion.groupVersion")));
  for (const auto& path : paths) {
    for (const auto resources = member(reader.get(path), "resources"); const auto& each : resources) {
      const auto& plural = text_of(member(each, "name"));
      const auto& kind = text_of(member(each, "kind"));
      if (!contains(plural, '/') &&
          (plural == word || means_kind(word, kind) || contains(texts_of(member(each, "shortNames")), word)))
        return {{kind, path, plural, member(each, "namespaced") == true}};
    }
  }
  return std::nullopt;
}

}  // namespace oncue
