#include "actors/flavor_syncer/flavor_syncer.hpp"

#include "actors/support/agenda.hpp"
#include "actors/support/spawn.hpp"
#include "core/flavors/sync_plan.hpp"

namespace oncue {
namespace {

class FlavorSyncer {
 public:
  FlavorSyncer(const FlavorSyncerHandle& self, Environment environment, const Store<SyncerEdit>& store)
      : environment_(std::move(environment)),
        agenda_(self, environment_, store, "flavor-syncer", SyncInputs::kinds()) {}

  void on(const Changes& news) {
    for (const auto& change : news.changes) outdated_ = inputs_.observe(change) || outdated_;
    if (outdated_) agenda_.alarm().soon();
  }

  void on(const Written& written) {
    if (written.current) {
      const auto subject = subject_of(written.current->object);
      inputs_.observe(*written.current);
      if (written.outcome == Outcome::Refused) refusals_[subject] = written.message;
      outdated_ = true;
      agenda_.alarm().soon();
    }
    const auto done = agenda_.settle(written);
    if (!done) return;
    refusals_.erase(*done);
    if (const auto sent = sent_.extract(*done); sent && inputs_.declaration()) {
      agenda_.announce(KaiwoQueueConfig::kind, inputs_.declaration()->metadata, {"Synced", sent.mapped()});
    }
  }

  void on(const Wake& wake) {
    if (std::exchange(outdated_, false)) plan();
    for (const auto& subject : agenda_.take_due(wake)) {
      sent_.erase(subject);
      const auto* step = lookup(next_, subject);
      if (!step) continue;
      if (step->edit.edit().verb != Verb::SetStatus) sent_[subject] = step->text();
      agenda_.write(subject, step->edit);
    }
  }

 private:
  void plan() {
    auto plan = plan_sync(inputs_);
    std::set<Subject> refused;
    for (const auto& entry : refusals_) refused.insert(entry.first);
    const auto before = std::exchange(next_, {});
    for (const auto* step : plan.next_steps(refused)) next_.emplace(step->subject(), *step);
    std::erase_if(refusals_, [&](const auto& entry) {
      return !next_.contains(entry.first) && entry.first.kind != KaiwoQueueConfig::kind;
    });
    const auto stuck = [&](const auto& entry) { return refusals_.contains(entry.first); };
    if (std::ranges::all_of(next_, stuck)) plan_status(std::move(plan));
    // Queue only new steps. One that was already planned is in flight, or waits out its backoff.
    for (const auto& entry : next_) {
      if (!before.contains(entry.first)) agenda_.touch(entry.first);
    }
  }

  void plan_status(SyncPlan plan) {
    const auto* declaration = inputs_.declaration();
    if (!declaration) return;
    for (const auto& [subject, step] : next_) {
      plan.obstacles.push_back({"Refused", fmt::format("cannot {}: {}", step.text(), refusals_.at(subject))});
    }
    auto status = sync_status(*declaration, plan, environment_.now());
    if (status == declaration->status) return;
    const SyncStep step{
        SetStatus<KaiwoQueueConfig>{{declaration->metadata, declaration->spec, std::move(status)}}};
    next_.emplace(step.subject(), step);
  }

  Environment environment_;
  Agenda<Subject, SyncerEdit> agenda_;
  SyncInputs inputs_;
  bool outdated_ = false;
  std::map<Subject, SyncStep> next_;
  /// A description of each write in flight, for the Event that follows its success.
  std::map<Subject, std::string> sent_;
  std::map<Subject, std::string> refusals_;
};

}  // namespace

FlavorSyncerHandle start_flavor_syncer(const Environment& environment, const Store<SyncerEdit>& store) {
  return spawn<FlavorSyncer, FlavorSyncerHandle>(environment, store);
}

}  // namespace oncue
