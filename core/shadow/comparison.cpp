#include "core/shadow/comparison.hpp"

#include "core/common/lookup.hpp"
#include "core/scheduling/queues/tree_plan.hpp"

namespace oncue {
namespace {

constexpr std::size_t most_remembered_differences = 200;
/// Every control plane takes a moment to act, so a shorter delay is no difference at all.
constexpr Duration least_delay = Seconds(1);

std::string root_of(const ClusterView& view, const Key& workload) {
  const auto queue = view.cluster_queue_of(*view.workloads.at(workload).workload);
  const auto tree = plan_tree(view.catalog, {ClusterQueue::kind, {.name = queue}});
  return tree ? tree->members.front().subject().text() : "";
}

}  // namespace

Comparison::Comparison(Configuration configuration, std::vector<Unsupported> settings, Duration lasting_after)
    : cluster_(std::move(configuration)), settings_(std::move(settings)), lasting_after_(lasting_after) {}

void Comparison::observe(const std::vector<Change>& changes, Time now) {
  for (const bool pods : {true, false}) {
    for (const auto& change : changes) {
      if ((change.as<Pod>() != nullptr) == pods) follow(change, now);
    }
  }
  if (!started_) started_ = now;
}

void Comparison::follow(const Change& change, Time now) {
  if (started_) audit_.judge(change, now);
  cluster_.observe(change);
  audit_.observe(change, now);
  const auto workload = change.as<Workload>();
  if (!workload) return;
  const auto key = workload->metadata.key();
  if (std::holds_alternative<PendingWorkload>(cluster_.state_of(key))) {
    pending_since_.try_emplace(key, now);
    return;
  }
  if (!change.deleted && workload->status.reserved()) note_reservation(*workload, now);
  pending_since_.erase(key);
}

void Comparison::note_reservation(const Workload& workload, Time now) {
  const auto key = workload.metadata.key();
  auto foreseen = current_.extract({Difference::Kind::Admission, key});
  if (!foreseen) {
    if (const auto* since = lookup(pending_since_, key)) unforeseen_[key] = *since;
    return;
  }
  auto& difference = foreseen.mapped();
  difference.until = now;
  difference.kueue.admission = workload.status.admission;
  output_.leads.push_back(now - difference.since);
  if (now - difference.since < least_delay && !difference.lasting) return;
  if (!difference.lasting) count(difference);
  record(std::move(difference));
}

std::map<Comparison::Id, Difference> Comparison::differences_in(const Outlook& outlook) const {
  using Kind = Difference::Kind;
  std::map<Id, Difference> found;
  for (const auto& [key, admission] : outlook.admissions)
    found[{Kind::Admission, key}] = {Kind::Admission, cluster_.view().title_of(key), false, {}, {},
                                     {admission}};
  const auto add = [&](Kind kind, const std::string& subject, const std::string& why) {
    found[{kind, {.name = subject}}] = {.kind = kind, .subject = subject, .why = why};
  };
  for (const auto& each : outlook.disruptions) add(Kind::Disruption, each.job, each.why);
  for (const auto& each : settings_) add(Kind::UnsupportedSetting, each.subject, each.why);
  for (const auto& each : unsupported_.value_or(std::vector<Unsupported>{}))
    add(Kind::UnsupportedObject, each.subject, each.why);
  return found;
}

void Comparison::blame_order(const Key& workload, Difference& difference, Time now) const {
  const auto& view = cluster_.view();
  const auto* waited = lookup(pending_since_, workload);
  if (!waited || unforeseen_.empty()) return;
  const auto root = root_of(view, workload);
  for (const auto& [other, since] : unforeseen_) {
    if (!view.workloads.contains(other) || root_of(view, other) != root) continue;
    difference.kind = Difference::Kind::Order;
    difference.other = view.title_of(other);
    // Which of two workloads is tried first is a race if either has only just been queued.
    difference.lasting = std::max(*waited, since) + lasting_after_ <= now;
    return;
  }
}

void Comparison::record(Difference difference) {
  auto& past = past_.at(difference.lasting);
  past.push_front(difference);
  if (past.size() > most_remembered_differences) past.pop_back();
  output_.news.push_back(std::move(difference));
}

Comparison::Output Comparison::compare(Time now) {
  using Kind = Difference::Kind;
  if (!started_) return {};
  auto audited = audit_.conclude(now);
  agreements_ += audited.agreements;
  for (auto& difference : audited.differences) {
    count(difference);
    record(std::move(difference));
  }
  const auto outlook = cluster_.outlook(now);
  auto earlier = std::exchange(current_, differences_in(outlook));
  for (auto& [id, difference] : current_) {
    const auto known = earlier.extract(id);
    difference.since = known ? known.mapped().since : now;
    const auto due = difference.since + lasting_after_;
    difference.lasting = difference.kind >= Kind::UnsupportedObject || due <= now;
    if (!difference.lasting) no_later_than(output_.next_run, due);
    if (!difference.lasting || (known && known.mapped().lasting)) continue;
    count(difference);
    output_.news.push_back(difference);
  }
  for (auto& [id, difference] : earlier) {
    difference.until = now;
    if (!difference.lasting) {
      // Kueue has caught up with a short-lived disruption: it has stopped that job itself.
      if (difference.kind == Kind::Disruption) continue;
      blame_order(id.second, difference, now);
      if (difference.kind != Kind::Order && now - difference.since < least_delay) continue;
      count(difference);
    }
    record(std::move(difference));
  }
  unforeseen_.clear();
  compared_at_ = now;
  for (const auto time : {audited.next_run, outlook.valid_until, std::optional(*started_ + lasting_after_)}) {
    if (time > now) no_later_than(output_.next_run, *time);
  }
  return std::exchange(output_, {});
}

std::vector<Difference> Comparison::current() const {
  std::vector<Difference> all;
  all.reserve(current_.size());
  for (const auto& [id, difference] : current_) all.push_back(difference);
  return all;
}

std::size_t Comparison::total(Difference::Kind kind, bool lasting) const {
  return value_of(totals_, std::pair(kind, lasting));
}

TakeoverVerdict Comparison::verdict() const {
  using Answer = TakeoverVerdict::Answer;
  TakeoverVerdict verdict{.agreements = agreements_};
  for (const auto& [id, count] : totals_) (id.second ? verdict.lasting : verdict.passing) += count;
  // A disruption that was there from the start must have had the time to become lasting.
  bool known = started_ && unsupported_ && compared_at_ >= *started_ + lasting_after_;
  for (const auto& [id, difference] : current_) {
    if (difference.kind == Difference::Kind::UnsupportedObject) ++verdict.unsupported_objects;
    if (difference.kind != Difference::Kind::Disruption) continue;
    if (difference.lasting) ++verdict.disruptions;
    known = known && (difference.lasting || difference.since > *started_ + lasting_after_);
  }
  if (verdict.disruptions + verdict.unsupported_objects > 0) {
    verdict.answer = Answer::Unsafe;
  } else if (known) {
    verdict.answer = Answer::Safe;
  }
  return verdict;
}

}  // namespace oncue
