#include "app/simulate.hpp"

#include <unistd.h>

#include "actors/https/files.hpp"
#include "actors/rehearsal/rehearsal.hpp"
#include "actors/runtime/systems.hpp"
#include "app/manifest_view.hpp"
#include "app/manifests.hpp"
#include "app/output.hpp"
#include "app/report.hpp"
#include "app/results.hpp"
#include "app/startup.hpp"
#include "core/model/lookup.hpp"
#include "core/schema/snapshot.hpp"
#include "core/traces/fitting.hpp"
#include "core/traces/time_cells.hpp"

namespace oncue {
namespace {

/// The virtual clock counts nanoseconds, and so holds some 290 years.
constexpr std::chrono::years longest_run{100};

template <class Work>
auto naming(const std::string& file, Work work) try {
  return work();
} catch (const BadInput& error) {
  throw BadInput(fmt::format("{}: {}", file, error.what()));
}

Duration span_in(const char* option, const std::string& text) {
  const auto span = parse_span(text);
  if (!span) throw BadInput(fmt::format("{} {}: write seconds, or a duration such as 90s", option, text));
  return *span;
}

/// When a snapshot among the manifests was taken, if there is one.
std::optional<Time> time_of(const std::vector<Manifest>& manifests) {
  for (const auto& manifest : manifests) {
    if (const auto time = parse_time(
            text_of(member(at_path(manifest.document, "metadata.annotations"), snapshot_annotation))))
      return time;
  }
  return std::nullopt;
}

class ProgressBar {
 public:
  explicit ProgressBar(std::size_t total) : total_(std::max<std::size_t>(total, 1)) {}
  ProgressBar(const ProgressBar&) = delete;
  ProgressBar& operator=(const ProgressBar&) = delete;
  ~ProgressBar() {
    if (shown_) std::fputs("\r\033[K", stderr);
  }

  void show(std::size_t done) {
    const auto percent = std::min<std::size_t>(done * 100 / total_, 100);
    if (std::exchange(shown_, percent) != percent)
      fmt::print(stderr, "\r[{:<50}] {:3}% of {} jobs", std::string(percent / 2, '#'), percent, total_);
  }

 private:
  std::size_t total_;
  std::optional<std::size_t> shown_;
};

Run run(const SimulateOptions& options, const Trace& trace, const std::vector<std::string>& files,
        const std::string& configuration) {
  const auto manifests = read_manifests(files);
  const auto taken = time_of(manifests);
  Script script{.zero = trace.has_dates ? Time{} : taken.value_or(VirtualSystem::epoch),
                .start_time = span_in("--start-time", options.start_time),
                .stop_time = span_in("--stop-time", options.stop_time)};
  const auto [first, last] = std::ranges::minmax_element(trace.jobs, {}, &TraceJob::submit);
  if (trace.has_dates && taken && !trace.jobs.empty() && script.zero + first->submit < *taken) {
    script.zero = *taken - first->submit;
    warn(fmt::format("{}: it is older than the snapshot, so its first job is taken to arrive with that",
                     options.trace));
  }
  script.begin =
      trace.jobs.empty() ? script.zero : std::min(script.zero + first->submit, taken.value_or(Time::max()));
  for (const auto& job : trace.jobs) {
    if (script.zero + job.submit + job.run_time - script.begin > longest_run)
      throw BadInput(
          fmt::format("{}: line {}: it ends more than 100 years after the start; check the units of its times",
                      options.trace, job.line));
  }
  const auto file = parse_configuration_file(configuration);
  for (const auto& warning : file.warnings) warn(fmt::format("{}: {}", configuration, warning));
  script.view = view_of(manifests, file.configuration, script.begin, stop_at_error, stop_at_error).view;
  if (const auto& readiness = script.view.configuration.wait_for_pods_ready;
      readiness && script.start_time >= readiness->timeout)
    throw BadInput(
        fmt::format("--start-time {}: no job would be ready within waitForPodsReady.timeout; raise that",
                    options.start_time));
  auto ready = naming(options.trace, [&] { return fitted(trace, script.view.catalog, options.queue); });
  for (const auto& note : ready.notes) warn(fmt::format("{}: {}", options.trace, note));
  script.jobs = std::move(ready.jobs);
  if (script.jobs.empty() && script.view.workloads.empty())
    throw BadInput("there are no jobs to play; give --trace with some");
  ProgressBar bar(script.jobs.size() + script.view.workloads.size());
  if (isatty(STDERR_FILENO)) script.on_progress = [&](std::size_t done) { bar.show(done); };
  return {joined(files, ", ") + (configuration.empty() ? "" : " with " + configuration), rehearse(script)};
}

}  // namespace

int run_simulation(const SimulateOptions& options) {
  const auto bytes =
      options.trace.empty() ? "" : read_file(options.trace == "-" ? "/dev/stdin" : options.trace);
  const auto trace =
      options.trace.empty() ? Trace{} : naming(options.trace, [&] { return parse_trace(bytes); });
  std::vector<Run> runs;
  runs.push_back(run(options, trace, options.manifests, options.configuration));
  if (!options.against.empty() || !options.against_configuration.empty()) {
    runs.push_back(
        run(options, trace, options.against.empty() ? options.manifests : options.against,
            options.against_configuration.empty() ? options.configuration : options.against_configuration));
  }
  print_results(runs, options.output);
  if (!options.report.empty()) write_report(options.report, runs);
  return 0;
}

}  // namespace oncue
