#include <thread>

#include <unistd.h>

#include "actors/runtime/systems.hpp"
#include "actors/simulation/forecast.hpp"
#include "app/commands/commands.hpp"
#include "app/io/output.hpp"
#include "app/io/plane_api.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/blind_spots.hpp"
#include "core/explain/brief_reason.hpp"
#include "core/explain/listings_json.hpp"
#include "core/explain/phrases.hpp"

namespace oncue {
namespace {

struct QueueOptions {
  ClusterOptions cluster;
  std::vector<std::string> search;
  std::string namespace_name;
  bool all_namespaces = false;
  std::string queue;
  std::string user;
  std::string states = "waiting,running,stopping";
  std::string sort = "place";
  bool watch = false;
  std::string output;
};

/// For a cluster in which oncue does not answer. Places and starts are left out unless all could be read.
Json list_directly(const QueueOptions& options, const std::string& home, std::vector<std::string>& notes) {
  ClusterReader reader(options.cluster);
  ClusterView view{reader.configuration("")};
  reader.load(view, home);
  if (!reader.may_list(Workload::kind, home))
    throw BadInput(
        fmt::format("you are not allowed to list the Workloads of namespace {}; give -n with your own", home));
  const auto now = wall_clock();
  auto rows = list_jobs(view, {},
                        {.namespace_name = options.namespace_name,
                         .queue = options.queue,
                         .user = options.user,
                         .search = joined(options.search, " "),
                         .phases = parse_phases(options.states),
                         .order = parse_order(options.sort)});
  auto whole = view;
  const auto visibility = cover_blind_spots(whole, [&](std::string_view kind) { return reader.saw_all(kind); });
  const bool is_complete = visibility != Visibility::Whole || forecast_starts(whole, rows, now);
  for (auto& row : rows) row.position = visibility == Visibility::Whole ? row.position : 0;
  auto items = as_json(rows, Naming(view));
  for (auto& item : items) {
    if (visibility == Visibility::Status && item["state"] == "waiting")
      item["reason"] = brief_reason_in(text_of(item["message"]));
  }
  std::ranges::copy(reader.notes(), std::back_inserter(notes));
  return {{"time", format_time(now)}, {"forecastCutShort", !is_complete}, {"items", std::move(items)}};
}

Json list(ClusterReader& reader, const QueueOptions& options, std::vector<std::string>& notes) {
  const auto& home = options.namespace_name.empty() ? reader.home() : options.namespace_name;
  auto answer = ask_plane(reader,
                          {"jobsummaries/summary",
                           {{"queue", options.queue},
                            {"user", options.user},
                            {"search", joined(options.search, " ")},
                            {"state", options.states},
                            {"sort", options.sort},
                            {"start", "true"}}},
                          home, !options.namespace_name.empty());
  if (!answer.problem.empty() && answer.code != 403) notes.push_back(answer.problem);
  const bool has_answered = answer.code == 200 && !answer.body.is_null();
  if (has_answered && member(answer.body, "knowsQueue") == false)
    throw BadInput(fmt::format(
        "no ClusterQueue, cohort or LocalQueue {} was found; `oncue status` lists the queues", options.queue));
  if (has_answered && !answer.only_namespace.empty() && options.namespace_name.empty())
    notes.push_back(
        fmt::format("You may not list all namespaces, so this is namespace {}; -n chooses another", home));
  auto jobs = has_answered ? std::move(answer.body) : list_directly(options, home, notes);
  if (member(jobs, "forecastCutShort") == true)
    notes.emplace_back("The forecast took too long, so later starts are missing");
  const auto is_expected_on_worker = [](const Json& job) {
    return job.contains("cluster") && !member(job, "expectedStart").is_null();
  };
  if (std::ranges::any_of(jobs["items"], is_expected_on_worker))
    notes.emplace_back("Worker clusters are not seen, so a job that needs one may start later than is shown");
  return {{"time", jobs["time"]}, {"items", std::move(jobs["items"])}};
}

std::string start_of(const Json& job, Time now) {
  const auto time_in = [&](const char* field) { return parse_time(text_of(member(job, field))); };
  if (const auto started = time_in("started")) return format_past(*started, now);
  const auto expected = time_in("expectedStart");
  if (const auto promised = time_in("promisedStart"); promised && *promised >= now)
    return "by " + format_upcoming(*promised, now);
  if (expected) return *expected <= now ? "now" : format_upcoming(*expected, now);
  if (job["neverFits"] == true) return "never";
  return contains(std::array{"waiting", "reserved", "unqueued"}, text_of(job["state"])) ? "unknown" : "-";
}

std::vector<std::string> cells_of(const Json& job, Time now) {
  const auto text = [&](const char* field) {
    const auto& value = text_of(member(job, field));
    return value.empty() ? "-" : value;
  };
  const auto pods = job.value("pods", std::size_t{0});
  const auto size = text("resource") == "-" ? counted(pods, "pod")
                                            : fmt::format("{} {}{}", text("amount"), text("resource"),
                                                          pods == 1 ? "" : " in " + counted(pods, "pod"));
  return {text("clusterQueue"),
          job["position"].is_null() ? "-" : to_text(job["position"]),
          text("title"),
          text("user"),
          size,
          text("state"),
          text("cluster"),
          format_age(now - parse_time(text("created")).value_or(now)),
          text("reason"),
          start_of(job, now)};
}

void print_jobs(const Json& jobs, const std::string& format) {
  if (format == "json") return print_json(jobs);
  const auto& items = member(jobs, "items");
  const bool has_workers = std::ranges::any_of(items, [](const Json& job) { return job.contains("cluster"); });
  if (format == "csv") {
    std::vector<std::string> columns{"clusterQueue", "position", "title",    "namespace",     "workload",
                                     "user",         "amount",   "resource", "pods",          "state",
                                     "created",      "reason",   "started",  "expectedStart", "promisedStart"};
    if (has_workers) columns.emplace_back("cluster");
    fmt::print("{}\n", joined(columns, ","));
    for (const auto& job : items) print_csv_row(job, columns);
    return;
  }
  const auto now = parse_time(text_of(member(jobs, "time"))).value_or(wall_clock());
  constexpr int cluster_column = 6;
  Table table{{"QUEUE", "PLACE", "JOB", "USER", "SIZE", "STATE", "CLUSTER", "AGE", "REASON", "START"}};
  for (const auto& job : items) table.push_back(cells_of(job, now));
  if (!has_workers) {
    for (auto& row : table) row.erase(row.begin() + cluster_column);
  }
  items.empty() ? fmt::print("No jobs were found.\n") : print_table(table);
}

/// Shows the list again whenever it has changed or, on a terminal, at every refresh.
class QueueWatch {
 public:
  QueueWatch(ClusterReader& reader, const QueueOptions& options) : reader_(reader), options_(options) {}

  /// Throws BadInput only if there has never been a list.
  void refresh() {
    std::vector<std::string> notes;
    try {
      show(list(reader_, options_, notes));
    } catch (const BadInput& error) {
      if (!shown_) throw;
      notes = {fmt::format("the list above is out of date: {}", error.what())};
    }
    if (std::fflush(stdout) != 0)
      throw std::system_error(errno, std::generic_category(), "cannot write the output");
    if (std::exchange(notes_, notes) != notes) std::ranges::for_each(notes, warn);
  }

 private:
  void show(const Json& jobs) {
    const bool is_table = options_.output.empty();
    if (is_table && isatty(STDOUT_FILENO) != 0) {
      fmt::print("\033[H\033[2J");
      notes_.clear();
    } else if (shown_ && *shown_ == jobs["items"]) {
      return;
    } else if (shown_ && is_table) {
      fmt::print("\n");
    }
    shown_ = jobs["items"];
    print_jobs(jobs, options_.output);
  }

  ClusterReader& reader_;
  const QueueOptions& options_;
  std::optional<Json> shown_;
  std::vector<std::string> notes_;
};

[[noreturn]] void watch(ClusterReader& reader, const QueueOptions& options) {
  for (QueueWatch list(reader, options);;) {
    const auto began = std::chrono::steady_clock::now();
    list.refresh();
    // A list that is costly is asked for less often.
    std::this_thread::sleep_for(
        std::max<std::chrono::nanoseconds>(Seconds(2), 4 * (std::chrono::steady_clock::now() - began)));
  }
}

/// Throws BadInput.
int show_queue(const QueueOptions& options) {
  parse_phases(options.states);
  ClusterReader reader(options.cluster);
  if (options.watch) watch(reader, options);
  std::vector<std::string> notes;
  print_jobs(list(reader, options, notes), options.output);
  std::ranges::for_each(notes, warn);
  return 0;
}

}  // namespace

void add_queue_command(CLI::App& program, int& code) {
  auto [command, options] = add_command(
      program, code, "queue", "List the waiting and running jobs, with their places and expected starts",
      "oncue queue\n  oncue queue -n research --state waiting --watch", show_queue);
  command
      .add_option("words", options.search,
                  "Only jobs with these words in their kind, namespace, name, user or worker")
      ->type_name("WORD");
  auto* one = command
                  .add_option("-n,--namespace", options.namespace_name,
                              "Only this one; by default all, or that of the context if you may not list all")
                  ->type_name("NAME");
  command.add_flag("-A,--all-namespaces", options.all_namespaces, "As kubectl takes it; this is the default")
      ->excludes(one);
  command.add_option("-q,--queue", options.queue, "Only this ClusterQueue or cohort, or else LocalQueue")
      ->type_name("NAME");
  command.add_option("-u,--user", options.user, "Only this user's jobs")->type_name("NAME");
  command
      .add_option("--state", options.states,
                  "Any of waiting, reserved, running, stopping, inactive and finished, or all")
      ->type_name("STATE,...")
      ->capture_default_str()
      ->multi_option_policy(CLI::MultiOptionPolicy::Join)
      ->delimiter(',');
  command.add_option("--sort", options.sort, "The column to sort by")
      ->check(CLI::IsMember({"place", "job", "queue", "user", "size", "age", "priority"}))
      ->capture_default_str();
  command.add_flag("-w,--watch", options.watch, "Keep the list up to date");
  add_cluster_options(command, options.cluster);
  add_output(command, options.output, {"json", "csv"});
}

}  // namespace oncue
