#pragma once

#include <chrono>
#include <memory>
#include <string>
#include <typeinfo>

namespace prometheus {
class Gauge;
class Histogram;
class Registry;
}  // namespace prometheus

namespace oncue {

/// The `actor` label of metrics: "JobController" gives "job_controller", and "SchedulerActor" gives
/// "scheduler".
std::string name_of_actor(const std::type_info& actor);

/// Records one actor's mailbox length and time per message as metrics. With no registry it does nothing, and
/// reads no clock.
class Meter {
 public:
  using Clock = std::chrono::steady_clock;

  Meter(std::shared_ptr<prometheus::Registry> registry, const std::type_info& actor);
  Meter(const Meter&) = delete;
  Meter& operator=(const Meter&) = delete;
  ~Meter();

  bool is_on() const { return registry_ != nullptr; }
  Clock::time_point start() const { return is_on() ? Clock::now() : Clock::time_point{}; }
  /// `backlog` is the number of messages still in the mailbox.
  void handled(Clock::time_point began, std::size_t backlog);

 private:
  std::shared_ptr<prometheus::Registry> registry_;
  prometheus::Gauge* backlog_ = nullptr;
  prometheus::Histogram* time_ = nullptr;
  double shown_ = 0;
};

/// Records one run of the scheduler in Kueue's `admission_attempt` metrics.
void count_admission_attempt(prometheus::Registry& registry, Meter::Clock::duration took, bool admitted);
void count_dropped_events(prometheus::Registry& registry, double count);

}  // namespace oncue
