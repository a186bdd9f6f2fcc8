#include "app/install/cluster_editor.hpp"

#include <fmt/core.h>

namespace oncue {
namespace {

std::string object_title(const std::string& collection, const std::string& name) {
  return collection.substr(collection.rfind('/') + 1) + " " + name;
}

std::string object_path(const std::string& collection, const std::string& name) {
  return collection + "/" + percent_encoded(name);
}

[[noreturn]] void report_failure(const char* verb, const std::string& title, const HttpResponse& response) {
  const auto problem = fmt::format("cannot {} {}: {}", verb, title, problem_in(response));
  response.code == 403 ? throw Forbidden(problem) : throw BadInput(problem);
}

}  // namespace

std::string collection_in(std::string_view prefix, const std::string& namespace_name, std::string_view plural) {
  return fmt::format("{}/namespaces/{}/{}", prefix, percent_encoded(namespace_name), plural);
}

Json ClusterEditor::get(const std::string& collection, const std::string& name) {
  const auto found = client_.call({"GET", object_path(collection, name)});
  if (found.code != 200 && found.code != 404) report_failure("get", object_title(collection, name), found);
  return found.code == 200 ? parse_json(found.body) : Json();
}

Json ClusterEditor::ensure(const std::string& collection, const std::string& name,
                           const std::function<Json(Json)>& revise) {
  constexpr int most_conflicts = 10;
  for (int conflicts = 0;; ++conflicts) {
    auto stored = get(collection, name);
    const auto wanted = revise(stored);
    if (wanted == stored) return stored;
    const auto* verb = stored.is_null() ? "create" : "update";
    const auto target = (stored.is_null() ? collection : object_path(collection, name)) + "?fieldManager=oncue";
    const auto written = client_.call({stored.is_null() ? "POST" : "PUT", target, to_text(wanted)});
    if (written.code / 100 == 2) {
      log_.info("{}d {}", verb, object_title(collection, name));
      return parse_json(written.body);
    }
    if (written.code != 409 || conflicts == most_conflicts)
      report_failure(verb, object_title(collection, name), written);
  }
}

Json ClusterEditor::amend(const std::string& collection, const std::string& name,
                          const std::function<Json(Json)>& revise) {
  auto stored = ensure(collection, name, revise);
  const auto& managers = at_path(stored, "metadata.managedFields");
  std::vector<Json> others(managers.begin(), managers.end());
  if (std::erase_if(others, [](const Json& each) { return member(each, "manager") == "oncue"; }) == 0)
    return stored;
  // The API server ignores an empty list here. After a conflict, the next call tries again.
  auto disowned = stored;
  disowned["metadata"]["managedFields"] = others.empty() ? Json::array({Json::object()}) : Json(others);
  client_.call({"PUT", object_path(collection, name) + "?fieldManager=oncue", to_text(disowned)});
  return stored;
}

void ClusterEditor::apply(const std::string& collection, const Json& object) {
  const auto name = key_in(object).name;
  const auto response = client_.call({"PATCH", object_path(collection, name) + "?fieldManager=oncue&force=true",
                                      to_text(object), "application/apply-patch+yaml"});
  if (response.code / 100 != 2) report_failure("apply", object_title(collection, name), response);
  log_.info("applied {}", object_title(collection, name));
}

void ClusterEditor::patch(const std::string& collection, const std::string& name, const Json& patch) {
  patch_at(object_path(collection, name), object_title(collection, name), patch);
}

void ClusterEditor::patch_status(const std::string& collection, const std::string& name, const Json& status) {
  patch_at(object_path(collection, name) + "/status", object_title(collection, name), {{"status", status}});
}

void ClusterEditor::patch_at(const std::string& path, const std::string& title, const Json& patch) {
  const auto response =
      client_.call({"PATCH", path + "?fieldManager=oncue", to_text(patch), "application/merge-patch+json"});
  if (response.code == 404 || response.code == 409) return;
  if (response.code / 100 != 2) report_failure("patch", title, response);
}

void ClusterEditor::remove(const std::string& collection, const std::string& name) {
  const auto response = client_.call({"DELETE", object_path(collection, name)});
  if (response.code == 404) return;
  if (response.code / 100 != 2) report_failure("delete", object_title(collection, name), response);
  log_.info("deleted {}", object_title(collection, name));
}

}  // namespace oncue
