#pragma once

#include "core/model/all_kinds.hpp"
#include "core/schema/json.hpp"

// Objects for tests, written in YAML.
namespace oncue::test {

Json yaml(const std::string& text);

/// A whole document from the part that matters: `body` is merged over a name and, if the kind has one, the
/// namespace "default".
Json document(std::string_view kind, const std::string& name, const Json& body);

/// Defaults and validates the document, as the API server would. The UID is "uid-" and the name. Throws if the
/// object would be refused.
Object admitted(Json document);

template <class T>
T make(const std::string& name, const Json& body = Json::object()) {
  return *std::get<Ref<T>>(admitted(document(T::kind, name, body)));
}

/// The body of a ClusterQueue that is open to all, with CPU in the flavor "standard". `spec` is merged in.
Json cpu_queue(int cores, const std::string& spec = "{}");
/// The body of a LocalQueue.
Json leading_to(const std::string& cluster_queue);
/// One container that requests what the YAML map says.
Json pod_template(const std::string& requests);
/// The body of a Workload of one pod.
Json cpu_workload(const std::string& queue, int cores, int priority = 0);
/// The body of a Job of one pod. `more` is merged in.
Json cpu_job(const std::string& queue, int cores, const std::string& more = "{}");

Json merged(Json base, const std::string& patch);

/// A condition as "Status Reason", or "absent".
std::string state_of(const Conditions& conditions, std::string_view type);
std::string message_of(const Conditions& conditions, std::string_view type);

}  // namespace oncue::test
