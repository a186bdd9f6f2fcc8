#include "core/schema/paths.hpp"

#include <boost/url/encode.hpp>
#include <boost/url/rfc/unreserved_chars.hpp>

namespace oncue {

std::string percent_encoded(std::string_view text) {
  return boost::urls::encode(text, boost::urls::unreserved_chars);
}

std::string group_version_path(const Kind& kind) {
  return (kind.group.empty() ? "/api/" : "/apis/") + kind.api_version;
}

std::string path_of(const Kind& kind, const Key& key) {
  auto path = group_version_path(kind);
  if (kind.namespaced && !key.namespace_.empty()) path += "/namespaces/" + percent_encoded(key.namespace_);
  return path + "/" + kind.plural + (key.name.empty() ? "" : "/" + percent_encoded(key.name));
}

Key key_in(const Json& document) {
  return {text_of(at_path(document, "metadata.namespace")), text_of(at_path(document, "metadata.name"))};
}

}  // namespace oncue
