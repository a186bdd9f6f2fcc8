#include "core/explain/use_history.hpp"

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

constexpr std::chrono::days kept_for{7};

/// Merges the two neighbours that together span the least time for their age, so recent samples stay fine.
void thin(std::vector<UseSample>& samples, Time now) {
  while (samples.size() > 1 && samples[1].time < now - kept_for) samples.erase(samples.begin());
  if (samples.size() <= UseHistory::most_samples) return;
  const auto seconds = [](Duration span) { return std::chrono::duration<double>(span).count(); };
  const auto coarseness = [&](std::size_t index) {
    return seconds(samples[index + 2].time - samples[index].time) / (1 + seconds(now - samples[index].time));
  };
  std::size_t best = 0;
  for (std::size_t index = 1; index + 2 < samples.size(); ++index) {
    if (coarseness(index) < coarseness(best)) best = index;
  }
  auto& first = samples[best];
  const auto& second = samples[best + 1];
  const auto share =
      seconds(samples[best + 2].time - second.time) / seconds(samples[best + 2].time - first.time);
  first.used += (second.used - first.used) * share;
  first.quota += (second.quota - first.quota) * share;
  samples.erase(samples.begin() + static_cast<std::ptrdiff_t>(best) + 1);
}

void record(UseSeries& series, const std::vector<ResourceGroup>& groups,
            const std::vector<FlavorUsage>& reserved, Time now) {
  std::map<FlavorResource, UseSample> present;
  for (const auto& entry : series) present[entry.first] = {};
  for (const auto& group : groups) {
    for (const auto& flavor : group.flavors) {
      for (const auto& quota : flavor.resources)
        present[{flavor.name, quota.name}].quota = quota.nominal_quota.approximate();
    }
  }
  for (const auto& flavor : reserved) {
    for (const auto& usage : flavor.resources)
      present[{flavor.name, usage.name}].used = usage.total.approximate();
  }
  for (auto& [slot, sample] : present) {
    auto& samples = series[slot];
    sample.time = as_stored(now);
    if (!samples.empty() && samples.back().time >= sample.time) samples.pop_back();
    if (!samples.empty() && samples.back().used == sample.used && samples.back().quota == sample.quota)
      continue;
    samples.push_back(sample);
    thin(samples, now);
  }
}

std::vector<UseSample> summed(const std::map<Time, UseSample>& steps) {
  std::vector<UseSample> samples;
  UseSample total;
  for (const auto& [time, step] : steps) {
    total = {time, total.used + step.used, total.quota + step.quota};
    samples.push_back(total);
    thin(samples, time);
  }
  return samples;
}

}  // namespace

void UseHistory::observe(const Change& change, Time now) {
  const auto queue = change.as<ClusterQueue>();
  const auto cohort = change.as<Cohort>();
  if (!queue && !cohort) return;
  if (change.deleted) return (void)series_.erase(subject_of(change.object));
  auto& series = series_[subject_of(change.object)];
  queue ? record(series, queue->spec.resource_groups, queue->status.flavors_reservation, now)
        : record(series, cohort->spec.resource_groups, {}, now);
}

UseSeries UseHistory::of(const Subject& subject, const Catalog& catalog) const {
  if (subject.kind == ClusterQueue::kind) return value_of(series_, subject);
  std::set<Subject> members;
  for (const auto& [key, queue] : catalog.cluster_queues) {
    auto cohorts = catalog.lineage(key.name).cohort_names;
    const auto top = std::ranges::find(cohorts, subject.key.name);
    if (top == cohorts.end()) continue;
    members.insert({ClusterQueue::kind, key});
    std::for_each(cohorts.begin(), top + 1, [&](const auto& name) {
      members.insert({Cohort::kind, {.name = name}});
    });
  }
  std::map<FlavorResource, std::map<Time, UseSample>> steps;
  for (const auto& member : members) {
    for (const auto& [slot, samples] : value_of(series_, member)) {
      UseSample before;
      for (const auto& sample : samples) {
        auto& step = steps[slot][sample.time];
        step.used += sample.used - before.used;
        step.quota += sample.quota - before.quota;
        before = sample;
      }
    }
  }
  UseSeries series;
  for (const auto& [slot, each] : steps) series[slot] = summed(each);
  return series;
}

}  // namespace oncue
