#include "core/schema/visibility.hpp"

#include <fmt/core.h>

namespace oncue {

Json visibility_discovery() {
  Json group{{"apiVersion", "v1"}, {"kind", "APIGroup"}, {"name", visibility_group}};
  for (const auto version : visibility_versions)
    group["versions"].push_back(
        {{"groupVersion", fmt::format("{}/{}", visibility_group, version)}, {"version", version}});
  group["preferredVersion"] = group["versions"][0];
  return group;
}

Json visibility_resources(const std::string& version) {
  Json list{{"apiVersion", "v1"},
            {"kind", "APIResourceList"},
            {"groupVersion", fmt::format("{}/{}", visibility_group, version)}};
  for (const std::string queues : {"clusterqueues", "localqueues"}) {
    list["resources"].push_back({{"name", queues + "/pendingworkloads"},
                                 {"singularName", ""},
                                 {"kind", "PendingWorkloadsSummary"},
                                 {"namespaced", queues == "localqueues"},
                                 {"verbs", Json::array({"get"})}});
  }
  return list;
}

}  // namespace oncue
