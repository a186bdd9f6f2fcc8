#include <unistd.h>

#include "actors/runtime/systems.hpp"
#include "actors/simulation/simulator.hpp"
#include "app/commands/commands.hpp"
#include "app/daemon/startup.hpp"
#include "app/io/configuration_files.hpp"
#include "app/io/manifest_view.hpp"
#include "app/io/manifests.hpp"
#include "app/io/output.hpp"
#include "app/io/report.hpp"
#include "app/io/results.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/snapshot.hpp"
#include "core/explain/workers.hpp"
#include "core/model/guard_rails.hpp"
#include "core/simulation/traces/fitting.hpp"
#include "core/simulation/traces/time_cells.hpp"
#include "net/files.hpp"

namespace oncue {
namespace {

struct SimulateOptions {
  std::vector<std::string> manifests;
  std::string configuration;
  std::vector<std::string> against;
  std::string against_configuration;
  std::string trace;
  std::vector<std::string> columns;
  std::string queue;
  std::string start_time = "0";
  std::string stop_time = "0";
  std::string by = "queue";
  std::string output;
  std::string report;
};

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

struct Policy {
  std::vector<std::string> files;
  std::string configuration;
  std::vector<Manifest> manifests = read_what_bears_on_admission(files);
  ConfigurationFile settings = parse_configuration_file(configuration);
};

/// Each file is read once, since it may be a pipe.
std::vector<Policy> read_policies(const SimulateOptions& options) {
  std::vector<Policy> policies{{options.manifests, options.configuration}};
  if (options.against.empty() && options.against_configuration.empty()) return policies;
  auto other = policies.front();
  if (!options.against.empty()) other.manifests = read_what_bears_on_admission(other.files = options.against);
  if (!options.against_configuration.empty())
    other.settings = parse_configuration_file(other.configuration = options.against_configuration);
  policies.push_back(std::move(other));
  return policies;
}

void add_covered_resources(const Json& value, std::set<std::string>& resources) {
  std::ranges::copy(texts_of(member(value, "coveredResources")), std::inserter(resources, resources.end()));
  for (const auto& part : value) {
    if (part.is_structured()) add_covered_resources(part, resources);
  }
}

TraceOptions trace_options(const SimulateOptions& options, const std::vector<Policy>& policies) {
  TraceOptions result{.has_one_queue = !options.queue.empty()};
  for (const auto& item : comma_separated(joined(options.columns, ","))) {
    const auto mark = item.find('=');
    if (mark == std::string::npos ||
        !result.columns.emplace(item.substr(0, mark), item.substr(mark + 1)).second)
      throw BadInput(fmt::format(
          "--column {}: write oncue's name and then the file's, as in submit=created, and each once", item));
  }
  for (const auto& policy : policies) {
    for (const auto& manifest : policy.manifests) add_covered_resources(manifest.document, result.resources);
    for (const auto& each : policy.settings.configuration.resources.transformations)
      result.resources.insert(each.input);
  }
  return result;
}

void protect_inputs(const SimulateOptions& options, const std::vector<Policy>& policies) {
  std::set<std::string> inputs{options.trace};
  for (const auto& policy : policies) {
    inputs.insert(policy.configuration);
    for (const auto& manifest : policy.manifests) inputs.insert(manifest.file);
  }
  for (const auto& input : inputs) {
    if (std::error_code ignored; std::filesystem::equivalent(input, options.report, ignored))
      throw BadInput(fmt::format("--report {}: that is one of the inputs; name another file", options.report));
  }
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

Run run(const SimulateOptions& options, const Trace& trace, const Policy& policy) {
  const auto& [files, configuration, manifests, file] = policy;
  const auto taken = time_of(manifests);
  Scenario scenario{.zero = trace.has_dates ? Time{} : taken.value_or(VirtualSystem::epoch),
                    .start_time = span_in("--start-time", options.start_time),
                    .stop_time = span_in("--stop-time", options.stop_time)};
  if (options.output != "csv" || !options.report.empty()) scenario.usage_by = parse_dimensions(options.by);
  const auto [first, last] = std::ranges::minmax_element(trace.jobs, {}, &TraceJob::submit);
  if (trace.has_dates && taken && !trace.jobs.empty() && scenario.zero + first->submit < *taken) {
    scenario.zero = *taken - first->submit;
    warn(fmt::format("{}: it is older than the snapshot, so its first job is taken to arrive with that",
                     options.trace));
  }
  scenario.begin =
      trace.jobs.empty() ? scenario.zero : std::min(scenario.zero + first->submit, taken.value_or(Time::max()));
  for (const auto& job : trace.jobs) {
    if (scenario.zero + job.submit + job.run_time - scenario.begin > longest_run)
      throw BadInput(
          fmt::format("{}: line {}: it ends more than 100 years after the start; check the units of its times",
                      options.trace, job.line));
  }
  for (const auto& warning : file.warnings) warn(fmt::format("{}: {}", configuration, warning));
  scenario.view = view_of(manifests, file.configuration, scenario.begin, stop_at_error, stop_at_error).view;
  if (const auto& readiness = scenario.view.configuration.wait_for_pods_ready;
      readiness && scenario.start_time >= readiness->timeout)
    throw BadInput(
        fmt::format("--start-time {}: no job would be ready within waitForPodsReady.timeout; raise that",
                    options.start_time));
  const auto name = joined(files, ", ") + (configuration.empty() ? "" : " with " + configuration);
  const bool compares = !options.against.empty() || !options.against_configuration.empty();
  const auto source = options.trace + (compares ? ", under " + name : "");
  auto ready = naming(source, [&] { return fitted(trace, scenario.view, options.queue); });
  std::vector<std::string> warnings;
  for (const auto& note : ready.notes) warn(warnings.emplace_back(fmt::format("{}: {}", source, note)));
  if (is_manager(scenario.view))
    warn(warnings.emplace_back(
        "worker clusters are not seen, so a job is taken to start on one as soon as it has quota here"));
  scenario.jobs = std::move(ready.jobs);
  if (scenario.jobs.empty() && scenario.view.workloads.empty())
    throw BadInput("there are no jobs to play; give --trace with some");
  ProgressBar bar(scenario.jobs.size() + scenario.view.workloads.size());
  if (isatty(STDERR_FILENO)) scenario.on_progress = [&](std::size_t done) { bar.show(done); };
  return {name, run_simulator(scenario), std::move(warnings)};
}

/// Simulates a trace under one set of queues and Configuration, or two, and prints the results. Throws
/// BadInput.
int run_simulation(const SimulateOptions& options) {
  const auto policies = read_policies(options);
  protect_inputs(options, policies);
  const auto bytes =
      options.trace.empty() ? "" : read_file(options.trace == "-" ? "/dev/stdin" : options.trace);
  const auto reading = trace_options(options, policies);
  auto trace =
      options.trace.empty() ? Trace{} : naming(options.trace, [&] { return parse_trace(bytes, reading); });
  auto notes = std::exchange(trace.notes, {});
  for (auto& note : notes) warn(note.insert(0, options.trace + ": "));
  std::vector<Run> runs;
  runs.reserve(policies.size());
  for (const auto& policy : policies) {
    auto& warnings = runs.emplace_back(run(options, trace, policy)).warnings;
    warnings.insert(warnings.begin(), notes.begin(), notes.end());
  }
  const PolicyComparison comparison(std::move(runs), options.report.empty() ? 1 : report_periods);
  // The report comes first, because printing ends the process if nobody reads the output.
  try {
    if (!options.report.empty()) write_report(options.report, comparison);
  } catch (const BadInput&) {
    print_results(comparison, options.output);
    throw;
  }
  print_results(comparison, options.output);
  return 0;
}

}  // namespace

void add_simulate_command(CLI::App& program, int& code) {
  auto [command, options] = add_command(
      program, code, "simulate", "Play a trace of jobs against queues, on virtual time",
      "oncue simulate -f config/demo/queues.yaml --trace config/demo/trace.csv --report report.html",
      run_simulation);
  command
      .add_option("-f,--filename", options.manifests,
                  "A file or folder of queues, or a snapshot; may be repeated")
      ->required()
      ->type_name("PATH");
  command
      .add_option("--trace", options.trace,
                  "CSV, the Standard Workload Format or the output of sacct --parsable2, plain or gzip; - for "
                  "standard input")
      ->type_name("FILE");
  add_configuration(command, options.configuration);
  command.add_option("--against", options.against, "Other manifests to compare with; may be repeated")
      ->type_name("PATH");
  command
      .add_option("--against-config", options.against_configuration, "Another Configuration to compare with")
      ->type_name("FILE");
  command
      .add_option("--column", options.columns,
                  "What the trace calls a column, as in submit=created; may be repeated")
      ->type_name("OURS=THEIRS");
  command.add_option("--queue", options.queue, "Send every job to this LocalQueue")
      ->type_name("[NAMESPACE/]NAME");
  command.add_option("--start-time", options.start_time, "How long pods take to start")->type_name("DURATION");
  command.add_option("--stop-time", options.stop_time, "How long evicted pods take to stop")
      ->type_name("DURATION");
  add_usage_keys(command, options.by);
  command.add_option("--report", options.report, "Also write a page with plots")->type_name("FILE");
  add_output(command, options.output, {"json", "csv"});
}

}  // namespace oncue
