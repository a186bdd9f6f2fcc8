#include "core/job_kinds/jobset_stages.hpp"

#include <algorithm>

namespace oncue {
namespace {

const Json& item_named(const Json& list, const Json& name) {
  const auto at =
      std::find_if(list.begin(), list.end(), [&](const Json& each) { return member(each, "name") == name; });
  return at == list.end() ? member(list, "") : *at;
}

std::int64_t count_in(const Json& object, const char* field, std::int32_t otherwise = 0) {
  const auto& value = member(object, field);
  return value.is_number_integer() ? value.get<std::int32_t>() : otherwise;
}

std::int64_t replicas_of(const Json& job) { return count_in(job, "replicas", 1); }

std::int64_t settled_in(const Json& status) {
  return count_in(status, "ready") + count_in(status, "succeeded") + count_in(status, "failed");
}

}  // namespace

// A startupPolicy of InOrder needs no rule. It starts the next Jobs as soon as those before are ready, so there
// is always a Job that has started and is not ready, until all are.
Stages stages_of(const Json& replicated_jobs, const Json& statuses) {
  const auto is_met = [&](const Json& dependency) {
    const auto& name = member(dependency, "name");
    const auto& status = item_named(statuses, name);
    const auto reached =
        member(dependency, "status") == "Complete" ? count_in(status, "succeeded") : settled_in(status);
    return reached >= replicas_of(item_named(replicated_jobs, name));
  };
  Stages stages;
  for (const auto& job : replicated_jobs) {
    const auto& status = item_named(statuses, member(job, "name"));
    const auto& dependencies = member(job, "dependsOn");
    // Started Jobs keep running even if their dependency stops being ready.
    const bool has_pods = settled_in(status) + count_in(status, "active") > 0;
    if (has_pods || std::all_of(dependencies.begin(), dependencies.end(), is_met))
      stages.started += replicas_of(job);
    stages.all += replicas_of(job);
    stages.settled += settled_in(status);
  }
  return stages;
}

bool only_later_stages_are_missing(const std::vector<Ref<OtherObject>>& job_sets) {
  bool some_wait = false;
  for (const auto& set : job_sets) {
    const auto content = parse_stored(set->content);
    const auto stages =
        stages_of(at_path(content, "spec.replicatedJobs"), at_path(content, "status.replicatedJobsStatus"));
    if (stages.settled < stages.started) return false;
    some_wait = some_wait || stages.started < stages.all;
  }
  return some_wait;
}

}  // namespace oncue
