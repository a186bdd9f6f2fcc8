#include "core/schema/visibility.hpp"

#include <fmt/core.h>

namespace oncue {
namespace {

Json readable_resource(const char* name, const char* kind, bool namespaced) {
  return {{"name", name},
          {"singularName", ""},
          {"kind", kind},
          {"namespaced", namespaced},
          {"verbs", Json::array({"get"})}};
}

}  // namespace

Json VisibilityApi::discovery() const {
  Json document{{"apiVersion", "v1"}, {"kind", "APIGroup"}, {"name", group}};
  for (const auto& version : versions)
    document["versions"].push_back(
        {{"groupVersion", fmt::format("{}/{}", group, version)}, {"version", version}});
  document["preferredVersion"] = document["versions"][0];
  return document;
}

Json VisibilityApi::resource_list(const std::string& version) const {
  return {{"apiVersion", "v1"},
          {"kind", "APIResourceList"},
          {"groupVersion", fmt::format("{}/{}", group, version)},
          {"resources", resources}};
}

std::vector<std::string> VisibilityApi::service_names() const {
  std::vector<std::string> all;
  all.reserve(versions.size());
  for (const auto& version : versions) all.push_back(fmt::format("{}.{}", version, group));
  return all;
}

const VisibilityApi& kueue_visibility() {
  static const VisibilityApi api{
      "visibility.kueue.x-k8s.io",
      {"v1beta2", "v1beta1"},
      Json::array({readable_resource("clusterqueues/pendingworkloads", "PendingWorkloadsSummary", false),
                   readable_resource("localqueues/pendingworkloads", "PendingWorkloadsSummary", true)})};
  return api;
}

const VisibilityApi& oncue_visibility() {
  static const VisibilityApi api = [] {
    auto explanations = readable_resource("explanations", "Explanation", true);
    explanations["verbs"].push_back("create");
    return VisibilityApi{"visibility.oncue",
                         {"v1"},
                         Json::array({explanations, readable_resource("jobsummaries", "JobSummary", true),
                                      readable_resource("queuesummaries", "QueueSummary", true),
                                      readable_resource("usage", "UsageSummary", true)})};
  }();
  return api;
}

}  // namespace oncue
