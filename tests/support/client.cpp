#include "tests/support/client.hpp"

#include <sstream>

#include "actors/api_server/route.hpp"
#include "testing/objects.hpp"

namespace oncue::test {

bool Recording::send(std::string text) {
  if (refuses) return false;
  std::istringstream lines(text);
  for (std::string line; std::getline(lines, line);) events.push_back(parse_json(line));
  return true;
}

std::string Client::path(std::string_view kind, const std::string& name) {
  return path_of(*find_kind(kind), {"default", name});
}

Answer Client::call(HttpRequest request) const {
  auto answer = std::make_shared<Recording>();
  post(server_, Call{std::move(request), answer});
  return answer;
}

Answer Client::create(const Json& document, const std::string& user) const {
  const Key scope{text_of(at_path(document, "metadata.namespace"))};
  return call({.method = "POST",
               .target = path_of(*find_kind(text_of(document["kind"])), scope),
               .body = to_text(document),
               .impersonated = user});
}

Answer Client::patch(std::string_view kind, const std::string& name, const Json& patch,
                     const std::string& suffix) const {
  return call({"PATCH", path(kind, name) + suffix, to_text(patch), "application/merge-patch+json"});
}

Answer Client::apply(const Json& document, const std::string& suffix) const {
  return call({"PATCH", path(text_of(document["kind"]), text_of(at_path(document, "metadata.name"))) + suffix,
               to_text(document), "application/apply-patch+yaml"});
}

Answer Client::remove(std::string_view kind, const std::string& name, const std::string& policy) const {
  return call({"DELETE", path(kind, name) + "?propagationPolicy=" + policy});
}

Json definition_for(const Kind& kind) {
  return yaml(fmt::format(
      "{{apiVersion: apiextensions.k8s.io/v1, kind: CustomResourceDefinition, metadata: {{name: {}}}, "
      "spec: {{group: {}, names: {{kind: {}, plural: {}}}, scope: {}, versions: [{{name: {}, storage: true, "
      "subresources: {{status: {{}}, scale: {{specReplicasPath: .spec.replicas}}}}}}]}}}}",
      kind.resource(), kind.group, kind.name, kind.plural, kind.namespaced ? "Namespaced" : "Cluster",
      kind.version));
}

std::shared_ptr<spdlog::logger> silent_log() { return std::make_shared<spdlog::logger>("silent"); }

}  // namespace oncue::test
