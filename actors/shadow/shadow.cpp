#include "actors/shadow/shadow.hpp"

#include "actors/shadow/report.hpp"
#include "actors/support/alarm.hpp"
#include "actors/support/spawn.hpp"

namespace oncue {
namespace {

constexpr Duration shortest_pause{100};
constexpr std::chrono::minutes summary_interval{10};

class Shadow {
 public:
  Shadow(const ShadowHandle& self, Environment environment, const Handle<Subscribe>& store,
         const ShadowSettings& settings)
      : environment_(std::move(environment)),
        alarm_(self, environment_),
        comparison_(environment_.configuration, settings.unsupported, settings.lasting_after) {
    post(store, Subscribe{"shadow", self, comparison_.kinds()});
  }

  void on(const Changes& news) {
    comparison_.observe(news.changes, environment_.now());
    alarm_.at(std::max(paused_until_, environment_.now()));
  }

  static void on(const Written& /*written*/) {}

  void on(UnsupportedObjects unsupported) {
    comparison_.set_unsupported(std::move(unsupported.objects));
    alarm_.at(std::max(paused_until_, environment_.now()));
  }

  void on(const Wake& wake) {
    alarm_.rang(wake);
    const auto now = environment_.now();
    const auto output = comparison_.compare(now);
    // A comparison reads the whole cluster. This keeps them to a tenth of a core.
    paused_until_ = environment_.now() + std::max(shortest_pause, 10 * (environment_.now() - now));
    if (output.next_run) alarm_.at(std::max(paused_until_, *output.next_run));
    if (environment_.meters) export_metrics(comparison_, output.leads, *environment_.meters);
    bool logged = false;
    for (const auto& difference : output.news) {
      if (difference.lasting) log(difference, now);
      logged = logged || difference.lasting;
    }
    const auto answer = comparison_.verdict().answer;
    if (std::exchange(answer_, answer) != answer || logged || now >= summary_due_) log_verdict(now);
  }

  void on(const Call& call) {
    call.exchange->respond({.body = to_text(report_of(comparison_, environment_.now()))});
  }

  void on(const LogReport& request) {
    const auto now = environment_.now();
    comparison_.compare(now);
    for (const auto& difference : comparison_.current()) {
      if (difference.lasting) log(difference, now);
    }
    log_verdict(now);
    request.done();
  }

 private:
  void log(const Difference& difference, Time now) const {
    environment_.log->log(
        difference.until && difference.until != difference.since ? spdlog::level::info : spdlog::level::warn,
        "lasting difference ({}): {}: {}", name_of(difference.kind), difference.subject,
        describe(difference, now));
  }

  void log_verdict(Time now) {
    summary_due_ = now + summary_interval;
    const auto verdict = comparison_.verdict();
    environment_.log->log(
        verdict.answer == TakeoverVerdict::Answer::Unsafe ? spdlog::level::warn : spdlog::level::info, "{}",
        describe(verdict));
  }

  Environment environment_;
  Alarm alarm_;
  Comparison comparison_;
  Time paused_until_;
  Time summary_due_;
  TakeoverVerdict::Answer answer_ = TakeoverVerdict::Answer::Unknown;
};

}  // namespace

ShadowHandle start_shadow(const Environment& environment, const Handle<Subscribe>& store,
                          const ShadowSettings& settings) {
  return spawn<Shadow, ShadowHandle>(environment, store, settings);
}

}  // namespace oncue
