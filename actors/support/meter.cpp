#include "actors/support/meter.hpp"

#include <boost/core/demangle.hpp>
#include <prometheus/counter.h>
#include <prometheus/gauge.h>
#include <prometheus/histogram.h>
#include <prometheus/registry.h>

namespace oncue {
namespace {

double in_seconds(Meter::Clock::duration span) { return std::chrono::duration<double>(span).count(); }

}  // namespace

std::string name_of_actor(const std::type_info& actor) {
  auto type = boost::core::demangle(actor.name());
  if (type.ends_with("Actor")) type.resize(type.size() - 5);
  std::string label;
  for (const unsigned char symbol : type.substr(type.rfind(':') + 1)) {
    if (std::isupper(symbol) && !label.empty()) label += '_';
    label += static_cast<char>(std::tolower(symbol));
  }
  return label;
}

Meter::Meter(std::shared_ptr<prometheus::Registry> registry, const std::type_info& actor)
    : registry_(std::move(registry)) {
  if (!registry_) return;
  const prometheus::Labels labels{{"actor", name_of_actor(actor)}};
  backlog_ = &prometheus::BuildGauge()
                  .Name("oncue_actor_backlog")
                  .Help("The messages that waited for an actor when it last finished one.")
                  .Register(*registry_)
                  .Add(labels);
  time_ = &prometheus::BuildHistogram()
               .Name("oncue_actor_decision_seconds")
               .Help("The time that an actor takes over one message.")
               .Register(*registry_)
               .Add(labels, prometheus::Histogram::BucketBoundaries{1e-5, 1e-4, 1e-3, 0.01, 0.1, 1, 10});
}

Meter::~Meter() {
  if (backlog_) backlog_->Decrement(shown_);
}

void Meter::handled(Clock::time_point began, std::size_t backlog) {
  time_->Observe(in_seconds(Clock::now() - began));
  // The shards of one role share a series, so each adds its own change instead of setting the value.
  const auto change = static_cast<double>(backlog) - std::exchange(shown_, static_cast<double>(backlog));
  change > 0 ? backlog_->Increment(change) : backlog_->Decrement(-change);
}

void count_dropped_events(prometheus::Registry& registry, double count) {
  prometheus::BuildCounter()
      .Name("oncue_events_dropped_total")
      .Help("The Events that could not be written.")
      .Register(registry)
      .Add({})
      .Increment(count);
}

void count_admission_attempt(prometheus::Registry& registry, Meter::Clock::duration took, bool admitted) {
  const prometheus::Labels labels{{"result", admitted ? "success" : "inadmissible"}};
  prometheus::BuildCounter()
      .Name("kueue_admission_attempts_total")
      .Help("The scheduler's rounds that decided anything.")
      .Register(registry)
      .Add(labels)
      .Increment();
  prometheus::BuildHistogram()
      .Name("kueue_admission_attempt_duration_seconds")
      .Help("The time that such a round takes.")
      .Register(registry)
      .Add(labels,
           prometheus::Histogram::BucketBoundaries{0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 5, 10})
      .Observe(in_seconds(took));
}

}  // namespace oncue
