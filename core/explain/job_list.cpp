#include "core/explain/job_list.hpp"

#include <array>

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/unqueued.hpp"
#include "core/model/extra_usage.hpp"
#include "core/model/guard_rails.hpp"
#include "core/model/variants.hpp"
#include "core/quota/budgets.hpp"
#include "core/scheduling/queues/queue_totals.hpp"

namespace oncue {
namespace {

constexpr std::array every_phase{Phase::Waiting,  Phase::Reserved, Phase::Running,
                                 Phase::Stopping, Phase::Inactive, Phase::Finished};

void set_size(JobRow& row, const Resources& total) {
  row.resource = main_resource_of(total);
  row.amount = value_of(total, row.resource);
}

void measure(JobRow& row) {
  const auto& status = row.workload->status;
  Resources total;
  auto admission = status.reserved() ? *status.admission : Admission{};
  if (status.reserved() && is_elastic(row.workload->metadata)) admission = current_charge(*row.workload);
  for (const auto& pod_set : row.workload->spec.pod_sets) {
    const auto* assignment = named(admission.pod_set_assignments, pod_set.name);
    const auto* measured = named(status.resource_requests, pod_set.name);
    row.pods += assignment ? assignment->count.value_or(pod_set.count) : pod_set.count;
    if (assignment) {
      add(total, assignment->resource_usage);
    } else {
      add(total, measured ? measured->resources : pod_requests(pod_set.template_.spec) * pod_set.count);
    }
  }
  set_size(row, total);
}

class Filter {
 public:
  Filter(const ClusterView& view, const Viewer& viewer, const JobQuery& query)
      : view_(view), viewer_(viewer), query_(query) {
    boost::split(words_, boost::to_lower_copy(query.search), boost::is_space());
    std::erase(words_, "");
    for (const auto& [key, queue] : view.catalog.cluster_queues) {
      if (key.name == query.queue || contains(view.catalog.lineage(key.name).cohort_names, query.queue))
        cluster_queues_.insert(key.name);
    }
  }

  bool is_search() const { return !words_.empty(); }

  bool takes_namespace(const std::string& name) const {
    return viewer_.sees(name) && (query_.namespace_name.empty() || name == query_.namespace_name);
  }

  bool takes(const JobRow& row, const std::string& local_queue) const {
    // The name of a ClusterQueue or a cohort is not also taken for that of other teams' LocalQueues.
    const bool is_in_queue = query_.queue.empty() || cluster_queues_.contains(row.cluster_queue) ||
                             (cluster_queues_.empty() && local_queue == query_.queue);
    if (!is_in_queue || (!query_.user.empty() && row.user != query_.user) ||
        (!query_.phases.empty() && (row.workload || !is_search()) && !query_.phases.contains(row.phase)) ||
        (query_.is_for_strays && view_.catalog.cluster_queues.contains({.name = row.cluster_queue})))
      return false;
    if (!is_search()) return true;
    const auto text = boost::to_lower_copy(fmt::format("{} {} {} {}", row.title, row.key.text(), row.user,
                                                       row.workload ? row.workload->status.cluster_name : ""));
    return std::ranges::all_of(words_, [&](const auto& word) { return text.find(word) != std::string::npos; });
  }

 private:
  const ClusterView& view_;
  const Viewer& viewer_;
  const JobQuery& query_;
  std::vector<std::string> words_;
  std::set<std::string> cluster_queues_;
};

void add_jobs_without_workloads(const ClusterView& view, const Filter& filter, std::vector<JobRow>& rows) {
  std::set<std::string> owners;
  for (const auto& [key, listed] : view.workloads) {
    for (const auto& owner : listed.workload->metadata.owner_references) owners.insert(owner.uid);
  }
  for (const auto& [key, job] : view.jobs) {
    const auto& metadata = job->metadata;
    const bool waits = job->spec.suspend && needs_admission(*job, view.configuration);
    if (!(waits || filter.is_search()) || !filter.takes_namespace(key.namespace_) ||
        owners.contains(metadata.uid) ||
        job->spec.template_.metadata.annotations.contains(names::workload_annotation))
      continue;
    JobRow row{.kind = Job::kind,
               .key = key,
               .title = Subject{Job::kind, key}.text(),
               .phase = waits ? Phase::Waiting : Phase::Finished,
               .user = user_of(metadata),
               .created = metadata.creation_timestamp,
               .pods = job->spec.pod_count()};
    set_size(row, pod_requests(job->spec.template_.spec) * row.pods);
    if (filter.takes(row, queue_name(metadata))) rows.push_back(std::move(row));
  }
}

void add_incomplete_groups(const ClusterView& view, const Filter& filter, std::vector<JobRow>& rows) {
  for (const auto& [key, group] : incomplete_groups(view)) {
    const auto& metadata = group.first->metadata;
    JobRow row{.kind = Pod::kind,
               .key = metadata.key(),
               .title = "Pod group " + key.text(),
               .phase = Phase::Waiting,
               .user = user_of(metadata),
               .created = metadata.creation_timestamp,
               .pods = group.wanted};
    if (filter.takes_namespace(key.namespace_) && filter.takes(row, queue_name(metadata)))
      rows.push_back(std::move(row));
  }
}

void set_positions(const ClusterView& view, std::vector<JobRow>& rows) {
  std::set<std::string> queues;
  for (const auto& row : rows) {
    if (row.phase == Phase::Waiting && view.catalog.cluster_queues.contains({.name = row.cluster_queue}))
      queues.insert(row.cluster_queue);
  }
  std::map<Key, std::size_t> positions;
  for (const auto& [name, line] :
       view.pending_by_queue([&](const auto& each) { return queues.contains(each); })) {
    for (std::size_t index = 0; index < line.size(); ++index) positions[line[index].ticket.key] = index + 1;
  }
  for (auto& row : rows) row.position = row.workload ? value_of(positions, row.key) : 0;
}

void sort_rows(std::vector<JobRow>& rows, const JobQuery& query) {
  const auto by = [&](auto key_of) {
    std::ranges::stable_sort(rows, [&](const JobRow& one, const JobRow& other) {
      return query.descends ? key_of(other) < key_of(one) : key_of(one) < key_of(other);
    });
  };
  // Those that are in no line have the position 0, and follow the line.
  by([](const JobRow& row) {
    return std::tuple(row.phase, std::string_view(row.cluster_queue), row.position - 1, row.created);
  });
  using enum JobQuery::Order;
  if (query.order == Job) by([](const JobRow& row) { return std::string_view(row.title); });
  if (query.order == Queue) by([](const JobRow& row) { return std::string_view(row.cluster_queue); });
  if (query.order == User) by([](const JobRow& row) { return std::string_view(row.user); });
  if (query.order == Size)
    by([](const JobRow& row) { return std::pair(contains(row.resource, '/'), row.amount); });
  if (query.order == Age) by([](const JobRow& row) { return -row.created.time_since_epoch(); });
  if (query.order == Priority) by([](const JobRow& row) { return row.priority; });
}

}  // namespace

std::set<Phase> parse_phases(std::string_view text) {
  std::set<Phase> phases;
  for (const auto& word : comma_separated(boost::to_lower_copy(std::string(text)))) {
    const auto* found = std::ranges::find(every_phase, word, [](Phase each) { return name_of(each); });
    if (word == "all") return {every_phase.begin(), every_phase.end()};
    if (found == every_phase.end())
      throw BadInput(fmt::format(
          "there is no state \"{:.60}\"; give waiting, reserved, running, stopping, inactive, finished or all",
          word));
    phases.insert(*found);
  }
  if (phases.contains(Phase::Waiting)) phases.insert(Phase::Reserved);
  return phases;
}

JobQuery::Order parse_order(std::string_view text) {
  static constexpr std::array<std::string_view, 8> orders{"place", "job", "queue",    "user",
                                                          "size",  "age", "priority", "state"};
  const auto* found = std::ranges::find(orders, text.empty() ? orders.front() : text);
  if (found == orders.end())
    throw BadInput(
        fmt::format("jobs cannot be sorted by \"{:.60}\"; give one of {}", text, joined(orders, ", ")));
  return static_cast<JobQuery::Order>(found - orders.begin());
}

std::string main_resource_of(const Resources& amounts) {
  const auto rank = [](const auto& entry) {
    const auto& [name, amount] = entry;
    return std::tuple(!amount.is_zero(), name.ends_with("/gpu"), contains(name, '/'), name == "cpu");
  };
  const auto best = std::ranges::max_element(amounts, {}, rank);
  return best == amounts.end() || best->second.is_zero() ? "" : best->first;
}

std::vector<JobRow> list_jobs(const ClusterView& view, const Viewer& viewer, const JobQuery& query) {
  const Filter filter(view, viewer, query);
  std::vector<JobRow> rows;
  for (const auto& [key, listed] : view.workloads) {
    const auto& workload = *listed.workload;
    if (!filter.takes_namespace(key.namespace_) || is_variant(workload)) continue;
    JobRow row{.workload = listed.workload,
               .key = key,
               .title = view.title_of(key) + (view.grows_from(workload) ? " (growth)" : ""),
               .phase = phase_of(workload),
               .cluster_queue = view.cluster_queue_of(workload),
               .user = user_of(workload.metadata),
               .created = workload.metadata.creation_timestamp,
               .priority = workload.spec.priority.value_or(0)};
    if (!filter.takes(row, workload.spec.queue_name)) continue;
    measure(row);
    rows.push_back(std::move(row));
  }
  add_jobs_without_workloads(view, filter, rows);
  add_incomplete_groups(view, filter, rows);
  set_positions(view, rows);
  sort_rows(rows, query);
  return rows;
}

}  // namespace oncue
