#include "actors/accountant/accountant.hpp"

#include "actors/accountant/paced_queue.hpp"
#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "core/accounting/budget_status.hpp"
#include "core/accounting/usage_json.hpp"
#include "core/quota/budgets.hpp"

namespace oncue {
namespace {

/// How often running work is added to the records.
constexpr std::chrono::minutes accrual_interval{5};
/// How long changes are gathered before they are written, so that the admissions which they lead to go first.
constexpr Duration gathering_time{200};
/// A request that is not repeated for this long is taken to be withdrawn.
constexpr std::chrono::minutes request_lifetime{1};

Subject subject_of(const RecordId& id) { return {UsageRecord::kind, {.name = id.text()}}; }

std::vector<std::string_view> accountant_kinds() {
  auto all = UsageLedger::kinds();
  all.insert(all.end(), {Cohort::kind, Budget::kind});
  return all;
}

class Accountant {
 public:
  Accountant(const AccountantHandle& self, Environment environment, const Store<AccountantEdit>& store,
             Handle<UsageStored> jobs)
      : environment_(std::move(environment)),
        agenda_(self, environment_, store, "accountant", accountant_kinds()),
        jobs_(std::move(jobs)) {
    ledger_.tidy(Time{}, first_kept_month(environment_.now()));
  }

  void on(const Changes& news) {
    const auto now = environment_.now();
    if (!std::exchange(synced_, true)) {
      first_counted_ = now;
      next_sweep_ = now + accrual_interval;
      agenda_.alarm().at(next_sweep_);
    }
    observe(news.changes, now);
  }

  void on(const Written& written) {
    if (written.current) observe({*written.current}, environment_.now());
    const auto done = agenda_.settle(written);
    const auto sent = done ? notices_.extract(*done) : decltype(notices_)::node_type();
    for (auto& notice : sent ? sent.mapped() : std::vector<Notice>{})
      agenda_.announce(Budget::kind, metadata_of(written.current->object), std::move(notice));
    if (done) granted_.erase(*done);
    if (!requests_.empty()) agenda_.alarm().soon();
  }

  void on(StoreUsage request) {
    const auto now = environment_.now();
    if (!answers(request, now)) {
      auto uid = request.workload.uid;
      requests_.insert_or_assign(std::move(uid), Request{std::move(request), now});
    }
  }

  void on(const CountBudgets& request) {
    for (const auto& [key, budget] : catalog_.budgets) {
      if (budget->status.counted_until < request.until) grant({Budget::kind, key});
    }
  }

  void on(const Wake& wake) {
    const auto now = environment_.now();
    if (!synced_) return agenda_.alarm().rang(wake);
    if (now >= next_sweep_) sweep(now);
    if (gathered_at_ <= now) queue_gathered(now);
    for (; !recounts_.empty() && recounts_.begin()->first <= now; recounts_.erase(recounts_.begin()))
      budget_writes_.add(recounts_.begin()->second);
    std::erase_if(requests_, [&](const auto& entry) {
      return now > entry.second.asked + request_lifetime || answers(entry.second.message, now);
    });
    for (auto* queue : {&urgent_writes_, &record_writes_, &budget_writes_}) {
      for (const auto& subject : queue->take(now)) grant(subject);
    }
    agenda_.look_at_due(wake, [&](const Subject& subject) {
      if (granted_.contains(subject) && !write(subject, now)) granted_.erase(subject);
    });
    for (const auto time : {std::optional(next_sweep_), std::optional(gathered_at_), urgent_writes_.next_turn(),
                            record_writes_.next_turn(), budget_writes_.next_turn(),
                            recounts_.empty() ? std::nullopt : std::optional(recounts_.begin()->first)}) {
      if (time && time != never) agenda_.alarm().at(*time);
    }
  }

 private:
  struct Request {
    StoreUsage message;
    Time asked;
  };

  void observe(const std::vector<Change>& changes, Time now) {
    for (const auto& change : changes) {
      if (change.as<Workload>() || !catalog_.observe(change)) continue;
      // A scheduler may be waiting for a new Budget's status.
      if (change.as<Budget>())
        grant(oncue::subject_of(change.object));
      else
        has_new_queues_ = gather(now);
    }
    for (const auto& [before, after] : ledger_.observe(changes, now)) {
      if (!catalog_.budgets.empty() && gather(now)) consumers_.insert(after->consumer);
      if (!after->recorded.ending) continue;
      environment_.log->info("attempt ended: {}", to_text(as_json(*after)));
      for (const auto& id : ledger_.records_lacking(*after, now)) records_.insert(id);
      gather(now);
    }
    if (!requests_.empty()) gather(now);
  }

  bool gather(Time now) {
    gathered_at_ = std::min(gathered_at_, now + gathering_time);
    agenda_.alarm().at(gathered_at_);
    return true;
  }

  void queue_gathered(Time now) {
    gathered_at_ = never;
    for (const auto& id : std::exchange(records_, {})) record_writes_.add(subject_of(id));
    std::vector<std::pair<Consumer, std::vector<std::string>>> consumers;
    for (const auto& each : std::exchange(consumers_, {}))
      consumers.emplace_back(each, catalog_.lineage(each.cluster_queue).cohort_names);
    for (const auto& [key, budget] : catalog_.budgets) {
      const auto is_covered = [&spec = budget->spec](const auto& each) {
        return covers(spec, each.first, each.second);
      };
      const bool may_have_moved = has_new_queues_ && !budget->spec.cohorts.empty();
      if (!may_have_moved && std::ranges::none_of(consumers, is_covered)) continue;
      budget_writes_.add({Budget::kind, key});
      // A scheduler hears of an end a moment after its recorded time. A later status corrects that.
      recounts_.emplace(std::chrono::ceil<std::chrono::duration<int, std::ratio<5>>>(now + Seconds(5)),
                        Subject{Budget::kind, key});
    }
    has_new_queues_ = false;
  }

  /// Returns true if the request is answered. It is also answered if the API server refuses the records, or a
  /// missing definition would keep every Workload from being deleted.
  bool answers(const StoreUsage& request, Time now) {
    const auto& [key, uid, version] = request.workload;
    auto lacking = ledger_.records_lacking(key, uid, version, now);
    if (!lacking) return false;
    std::erase_if(*lacking, [&](const RecordId& id) { return agenda_.refusal(subject_of(id)) != nullptr; });
    if (lacking->empty()) post(jobs_, UsageStored{request.job, uid});
    for (const auto& id : *lacking) {
      if (granted_.contains(subject_of(id))) continue;
      auto& queue = request.is_urgent ? urgent_writes_ : record_writes_;
      queue.add(subject_of(id));
      if (request.is_urgent)
        agenda_.alarm().at(std::max(*queue.next_turn(), now));
      else
        gather(now);
    }
    return lacking->empty();
  }

  void sweep(Time now) {
    next_sweep_ = now + accrual_interval;
    const auto first_kept = first_month_needed(now);
    if (const auto dropped = ledger_.tidy(now, first_kept))
      environment_.log->error("the usage of {} attempts is lost, because UsageRecords cannot be written",
                              dropped);
    for (const auto& id : ledger_.records_behind(counted_until(now))) record_writes_.add(subject_of(id));
    for (const auto& [id, record] : ledger_.records()) {
      if (id.month < first_kept) record_writes_.add(subject_of(id));
    }
  }

  Month first_month_needed(Time now) const {
    auto first = first_kept_month(now);
    for (const auto& [key, budget] : catalog_.budgets) {
      if (const auto period = period_at(budget->spec, now); period.end > now)
        first = std::min(first, month_of(period.start));
    }
    return first;
  }

  /// After a start, the ends of the work that stopped during the outage are awaited first.
  Time counted_until(Time now) const {
    return now < first_counted_ + counting_lag ? Time{} : now - counting_lag;
  }

  /// The subject is written until one write succeeds.
  void grant(const Subject& subject) {
    if (!granted_.insert(subject).second && agenda_.is_in_flight(subject))
      (subject.kind == Budget::kind ? budget_writes_ : record_writes_).add(subject);
    if (!agenda_.refusal(subject)) agenda_.touch(subject);
  }

  /// Returns false if there is nothing to write.
  bool write(const Subject& subject, Time now) {
    auto edit = subject.kind == Budget::kind ? budget_edit(subject, now)
                                             : record_edit(*RecordId::named(subject.key.name), now);
    if (edit) agenda_.write(subject, std::move(*edit));
    return edit.has_value();
  }

  std::optional<AccountantEdit> record_edit(const RecordId& id, Time now) const {
    const auto stored = value_of(ledger_.records(), id);
    if (stored && id.month < first_month_needed(now)) return Delete<UsageRecord>{*stored};
    auto next = ledger_.next_record(id, counted_until(now));
    if (!next) return std::nullopt;
    return stored ? AccountantEdit(Update<UsageRecord>{std::move(*next)})
                  : AccountantEdit(Create<UsageRecord>{std::move(*next)});
  }

  std::optional<AccountantEdit> budget_edit(const Subject& subject, Time now) {
    if (const auto planned = planned_recounts_.extract(subject)) recounts_.erase({planned.mapped(), subject});
    const auto budget = value_of(catalog_.budgets, subject.key);
    if (!budget) return std::nullopt;
    auto [status, recount_at] = count_budget(*budget, ledger_, catalog_, now);
    if (recount_at) recounts_.emplace(planned_recounts_[subject] = *recount_at, subject);
    if (status == budget->status) return std::nullopt;
    notices_[subject] = budget_notices(budget->status, status);
    return SetStatus<Budget>{{budget->metadata, budget->spec, std::move(status)}};
  }

  Environment environment_;
  Agenda<Subject, AccountantEdit> agenda_;
  Handle<UsageStored> jobs_;
  UsageLedger ledger_;
  Catalog catalog_;
  bool synced_ = false;
  Time first_counted_;
  Time next_sweep_;

  // What has changed, and is queued for writing at `gathered_at_`.
  Time gathered_at_ = never;
  std::set<RecordId> records_;
  std::set<Consumer> consumers_;
  bool has_new_queues_ = false;

  // docs/usage.md states these rates.
  PacedQueue urgent_writes_{Duration(50), usage_parts};
  PacedQueue record_writes_{Duration(500), 10};
  PacedQueue budget_writes_{Duration(250), 10};
  std::set<Subject> granted_;
  std::set<std::pair<Time, Subject>> recounts_;
  std::map<Subject, Time> planned_recounts_;
  /// By the Workload's UID.
  std::map<std::string, Request> requests_;
  /// The Events for each status write in flight.
  std::map<Subject, std::vector<Notice>> notices_;
};

}  // namespace

AccountantHandle start_accountant(const Environment& environment, const Store<AccountantEdit>& store,
                                  const Handle<UsageStored>& jobs) {
  return spawn<Accountant, AccountantHandle>(environment, store, jobs);
}

}  // namespace oncue
