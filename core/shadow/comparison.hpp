#pragma once

#include "core/shadow/decision_audit.hpp"

namespace oncue {

/// An object, or a setting of the Configuration, that needs a feature which oncue lacks.
struct Unsupported {
  std::string subject;
  std::string why;

  bool operator==(const Unsupported&) const = default;
};

/// Shadow mode: follows a cluster that Kueue manages, and finds where oncue would do otherwise.
class Comparison {
 public:
  struct Output {
    /// The differences that have ended or have become lasting.
    std::vector<Difference> news;
    /// For each admission that oncue foresaw, how long Kueue took to make it.
    std::vector<Duration> leads;
    /// When to call `compare` again if no change comes first.
    std::optional<Time> next_run;
  };

  /// Something that oncue would do, and Kueue leaves undone for `lasting_after`, is a lasting difference.
  Comparison(Configuration configuration, std::vector<Unsupported> settings, Duration lasting_after);

  std::vector<std::string_view> kinds() const { return cluster_.kinds(); }
  /// The first batch must be the initial list.
  void observe(const std::vector<Change>& changes, Time now);
  /// Replaces the list of unsupported objects. There is no verdict before the first call.
  void set_unsupported(std::vector<Unsupported> objects) { unsupported_ = std::move(objects); }
  /// Takes time in proportion to the size of the cluster.
  Output compare(Time now);

  /// The differences that hold now.
  std::vector<Difference> current() const;
  /// The latest of those that have ended, newest first.
  const std::deque<Difference>& past(bool lasting) const { return past_.at(lasting); }
  /// All the differences of a kind since the start.
  std::size_t total(Difference::Kind kind, bool lasting) const;
  TakeoverVerdict verdict() const;

 private:
  /// A kind, and a Workload's key or else a subject as a name.
  using Id = std::pair<Difference::Kind, Key>;

  void follow(const Change& change, Time now);
  void note_reservation(const Workload& workload, Time now);
  std::map<Id, Difference> differences_in(const Outlook& outlook) const;
  /// Makes an `Order` of an `Admission` if Kueue has given the quota to another workload.
  void blame_order(const Key& workload, Difference& difference, Time now) const;
  void count(const Difference& difference) { ++totals_[{difference.kind, difference.lasting}]; }
  void record(Difference difference);

  DryRun cluster_;
  DecisionAudit audit_{cluster_};
  std::vector<Unsupported> settings_;
  std::optional<std::vector<Unsupported>> unsupported_;
  Duration lasting_after_;
  std::optional<Time> started_;
  Time compared_at_;
  std::map<Key, Time> pending_since_;
  /// The reservations since the last `compare` that it did not foresee, each with the time when its workload
  /// began to wait.
  std::map<Key, Time> unforeseen_;
  std::map<Id, Difference> current_;
  std::array<std::deque<Difference>, 2> past_;
  std::map<std::pair<Difference::Kind, bool>, std::size_t> totals_;
  std::size_t agreements_ = 0;
  Output output_;
};

}  // namespace oncue
