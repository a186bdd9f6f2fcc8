#include "tests/simulation/timeline.hpp"

#include <spdlog/sinks/base_sink.h>

#include "core/model/all_kinds.hpp"
#include "tests/simulation/violation.hpp"

namespace oncue::test {
namespace {

constexpr std::int64_t most_steps = 300'000;

class LineSink : public spdlog::sinks::base_sink<spdlog::details::null_mutex> {
 public:
  using Take = std::function<void(spdlog::level::level_enum, const std::string&)>;

  explicit LineSink(Take take) : take_(std::move(take)) {}

 protected:
  void sink_it_(const spdlog::details::log_msg& entry) override {
    take_(entry.level, {entry.payload.begin(), entry.payload.end()});
  }
  void flush_() override {}

 private:
  Take take_;
};

}  // namespace

Timeline::Timeline(Time begin, Duration longest_step, Dice& dice, std::string& trace,
                   std::function<void()> audit)
    : system(begin),
      begin_(begin),
      longest_step_(longest_step),
      dice_(dice),
      trace_(trace),
      audit_(std::move(audit)) {}

void Timeline::note(const std::string& line) {
  const auto elapsed = (now() - begin_).count();
  trace_ += fmt::format("{:6}.{:03} {}\n", elapsed / 1000, elapsed % 1000, line);
}

std::shared_ptr<spdlog::logger> Timeline::log(const std::string& prefix) {
  // The actors may still log while `system` is destroyed, which is after the other members.
  const auto take = [this, prefix, weak = std::weak_ptr(has_error_)](auto level, const std::string& line) {
    const auto has_error = weak.lock();
    if (!has_error) return;
    *has_error = *has_error || level >= spdlog::level::err;
    note(prefix + line);
  };
  return std::make_shared<spdlog::logger>("simulation", std::make_shared<LineSink>(take));
}

Planner Timeline::planner() {
  return [this](Duration delay, auto work) { after(delay, std::move(work)); };
}

std::optional<Time> Timeline::last_plan() const {
  return plans_.empty() ? std::nullopt : std::optional(plans_.rbegin()->first);
}

void Timeline::step() {
  system.step(static_cast<std::size_t>(dice_.below(static_cast<std::int64_t>(system.ready()))));
  // Timers race with work.
  if (dice_.chance(0.03)) system.move_clock_to(now() + Duration(dice_.below(longest_step_.count())));
  if (*has_error_) throw Violation("an actor logged an error");
  audit_();
}

void Timeline::deliver_all() {
  while (system.ready() > 0) step();
}

void Timeline::run_until(Time end) {
  for (std::int64_t steps = 0;; ++steps) {
    if (steps > most_steps) throw Violation("the messages do not stop");
    if (!plans_.empty() && plans_.begin()->first <= now()) {
      plans_.extract(plans_.begin()).mapped()();
    } else if (system.ready() > 0) {
      step();
    } else {
      auto next = system.next_timer();
      if (!plans_.empty()) no_later_than(next, plans_.begin()->first);
      if (!next || *next > end) return;
      system.move_clock_to(*next);
    }
  }
}

std::vector<Revision> take_revisions(const Database& database, Version& seen) {
  std::vector<Revision> revisions;
  if (database.version() == seen || database.has_uncommitted()) return revisions;
  for (const auto* kind : database.kinds()) {
    if (kind->name != Event::kind)
      std::ranges::copy(database.history(*kind, seen).value(), std::back_inserter(revisions));
  }
  std::ranges::sort(revisions, {}, &Revision::version);
  seen = database.version();
  return revisions;
}

Faults draw_faults(Dice& dice) {
  const auto rate = [&](double most) {
    return dice.chance(0.6) ? most * static_cast<double>(dice.below(100)) / 100 : 0;
  };
  return {rate(0.3), rate(0.15), rate(0.1), rate(0.2), rate(0.01)};
}

}  // namespace oncue::test
