#include "app/install/takeover_record.hpp"

#include <fmt/core.h>

#include "app/install/deployment.hpp"

namespace oncue {

std::optional<TakeoverRecord> TakeoverRecord::read(ClusterEditor& editor, const std::string& home) try {
  const auto stored = editor.get(collection_in("/api/v1", home, "configmaps"), name);
  if (stored.is_null()) return std::nullopt;
  const auto& data = member(stored, "data");
  const auto kueue = Json::parse(text_of(member(data, "kueue.json")));
  return TakeoverRecord{kueue.at("namespace"), kueue.at("replicas"),
                        text_of(member(data, "configuration.yaml")), kueue.at("objects"),
                        kueue.at("conversions")};
} catch (const Json::exception& error) {
  throw BadInput(
      fmt::format("the entry kueue.json of ConfigMap {}/{} is damaged ({}); restore it, or delete the "
                  "ConfigMap and give oncue --config",
                  home, name, error.what()));
}

void TakeoverRecord::write(ClusterEditor& editor, const std::string& home) const {
  const Json kueue{{"namespace", kueue_namespace},
                   {"replicas", replicas},
                   {"objects", objects},
                   {"conversions", conversions}};
  editor.apply(collection_in("/api/v1", home, "configmaps"),
               {{"apiVersion", "v1"},
                {"kind", "ConfigMap"},
                {"metadata", {{"name", name}, {"labels", {{name_label, deployment_name}}}}},
                {"data", {{"kueue.json", to_text(kueue)}, {"configuration.yaml", configuration}}}});
}

}  // namespace oncue
