#include "core/simulation/stand_ins.hpp"

#include "core/common/lookup.hpp"
#include "core/model/names.hpp"

namespace oncue {
namespace {

std::optional<Duration> duration_in(const Labels& settings, const char* name) {
  return parse_duration(value_of(settings, name));
}

}  // namespace

Duration Stopwatch::span(const char* annotation) const {
  return duration_in(annotations_, annotation).value_or(Duration::zero());
}

bool Stopwatch::is_over(Duration length) {
  if (since_ + length > now_) no_later_than(reconcile_at, since_ + length);
  return since_ + length <= now_;
}

bool Stopwatch::has_run() {
  return annotations_.contains(names::run_time_annotation) &&
         is_over(span(names::start_time_annotation) + span(names::run_time_annotation));
}

SimulatedStep play_job(const Job& job, Time since, Time now, std::int32_t gated) {
  if (job.status.ending() || job.spec.managed_by == names::multikueue_controller) return {};
  Stopwatch watch(job.metadata, since, now);
  auto status = job.status;
  if (job.spec.suspend) {
    status.ready = 0;
    if (status.active > 0 && watch.has_stopped()) status.active = 0;
  } else if (status.active > 0 && watch.has_run()) {
    status.active = status.ready = 0;
    status.succeeded = job.spec.completions.value_or(job.spec.parallelism);
    status.completion_time = as_stored(now);
    for (const auto* type : {"SuccessCriteriaMet", "Complete"}) {
      status.conditions.push_back({type, "True", "CompletionsReached",
                                   "Reached the expected number of succeeded pods", as_stored(now)});
    }
  } else {
    status.start_time = status.start_time.value_or(as_stored(now));
    status.active = job.spec.pod_count();
    status.ready = watch.has_started() ? std::max(status.active - gated, 0) : 0;
  }
  SimulatedStep act{.reconcile_at = watch.reconcile_at};
  if (status != job.status) act.edit = SetStatus<Job>{{job.metadata, job.spec, std::move(status)}};
  return act;
}

SimulatedStep play_request(const ProvisioningRequest& request, Time now) {
  if (!request.status.conditions.empty()) return {};
  const auto& parameters = request.spec.parameters;
  const auto due =
      request.metadata.creation_timestamp + duration_in(parameters, delay_parameter).value_or(Seconds(2));
  if (due > now) return {.reconcile_at = due};
  const auto rate = Quantity::parse(value_of(parameters, failure_rate_parameter)).value_or(Quantity{});
  const auto draw = static_cast<std::int64_t>(std::hash<std::string>{}(request.metadata.uid) % 1000);
  auto next = request;
  // A request's name ends in the number of its attempt.
  const auto& name = request.metadata.name;
  const auto attempt = parse_integer(std::string_view(name).substr(name.rfind('-') + 1)).value_or(1);
  if (Quantity::thousandths(draw) < rate ||
      attempt <= parse_integer(value_of(parameters, failures_parameter)).value_or(0)) {
    set_condition(next.status.conditions, "Failed",
                  {true, "OutOfStock", "The stand-in autoscaler found no capacity"}, now, 1);
  } else {
    set_condition(next.status.conditions, "Provisioned", {true, "Provisioned", "The capacity is ready"}, now,
                  1);
  }
  return {SetStatus<ProvisioningRequest>{std::move(next)}};
}

}  // namespace oncue
