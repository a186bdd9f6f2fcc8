#include "actors/api_server/scale.hpp"

#include "core/job_kinds/job_kinds.hpp"

namespace oncue {

Json scale_of(const Stored& stored) {
  const auto document = stored.document();
  const auto count = [&](std::string_view path) {
    const auto& value = at_path(document, path);
    return Json{{"replicas", value.is_number() ? value : Json(0)}};
  };
  Json scale{{"apiVersion", "autoscaling/v1"},
             {"kind", "Scale"},
             {"spec", count(stored.kind->replicas)},
             {"status", count("status.replicas")}};
  for (const auto* name : {"name", "namespace", "uid", "resourceVersion", "creationTimestamp"})
    scale["metadata"][name] = member(document["metadata"], name);
  return scale;
}

Json scaled(const Stored& stored, const Json& scale) {
  auto document = stored.document();
  const auto& replicas = at_path(scale, "spec.replicas");
  document[pointer_to(stored.kind->replicas)] = replicas.is_null() ? Json(0) : replicas;
  document["metadata"]["resourceVersion"] = at_path(scale, "metadata.resourceVersion");
  return document;
}

}  // namespace oncue
