#include "tests/core/support/workload_states.hpp"

namespace oncue::test {
namespace {

Identity identity(const std::string& name, const std::string& queue, Rank rank) {
  return {.ticket = {{"default", name}, "uid-" + name, 1}, .local_queue = {"default", queue}, .rank = rank};
}

}  // namespace

Ref<Footprint> footprint_of(const Json& body) {
  return std::get<Ref<Footprint>>(Footprint::measure(make<Workload>("any", body), {}, {}));
}

Ref<Footprint> cpu_footprint(int cores) { return footprint_of(cpu_workload("any", cores)); }

PendingWorkload pending_workload(const std::string& name, const std::string& queue,
                                 const Ref<Footprint>& footprint, Rank rank) {
  return {identity(name, queue, rank), footprint};
}

Admission cpu_admission(const std::string& queue, int cores) {
  return {queue, {{"main", {{"cpu", "standard"}}, {{"cpu", Quantity::of(cores)}}, 1}}};
}

ReservingWorkload reserving_workload(const std::string& name, const std::string& queue, int cores, Rank rank) {
  return {identity(name, queue, rank), cpu_admission(queue, cores), rank.timestamp, true, false, true};
}

}  // namespace oncue::test
