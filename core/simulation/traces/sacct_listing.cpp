#include <array>
#include <cmath>
#include <span>

#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "core/simulation/traces/formats.hpp"

namespace oncue {
namespace {

constexpr auto advice =
    "run sacct with --format=JobID,User,Partition,Submit,Eligible,Start,End,Elapsed,Timelimit,NNodes,AllocTRES";

/// Slurm counts in powers of two, and in mebibytes where it names no unit.
std::optional<Quantity> parse_amount(std::string text, bool is_memory) {
  if (text.empty()) return std::nullopt;
  if (contains(std::string_view("KMGTP"), text.back())) return Quantity::parse(text + "i");
  return Quantity::parse(is_memory ? text + "Mi" : text);
}

/// The ways to read a row that has `extra` cells too many, because sacct does not quote a | in these columns.
void for_each_reading(const Row& row, std::span<const std::size_t> text_columns, std::size_t extra,
                      const std::function<void(const Row&)>& take) {
  if (extra == 0) return take(row);
  if (text_columns.empty()) return;
  auto merged = row;
  const auto column = text_columns.front();
  for (std::size_t taken = 0;; ++taken) {
    for_each_reading(merged, text_columns.subspan(1), extra - taken, take);
    if (taken == extra) return;
    merged[column] += "|" + merged[column + 1];
    merged.erase(merged.begin() + static_cast<std::ptrdiff_t>(column) + 1);
  }
}

class SacctListing {
 public:
  explicit SacctListing(const TraceOptions& options) : options_(options) {}

  void take(const Row& row, std::size_t line) try {
    if (columns_.empty()) return read_header(row);
    if (row.size() < width_ && !text_columns_.empty())
      return left_out_["it has too few cells, as after a line break in one"].push_back(line);
    if (row.size() != width_ && text_columns_.empty())
      throw BadInput(fmt::format("it has {} cells, and the header {}; {}", row.size(), width_, advice));
    auto reading = row.size() == width_ ? std::optional(read_row(row, line)) : read_with_bars(row, line);
    if (!reading) return left_out_["a | in a cell leaves it unclear which column is which"].push_back(line);
    if (reading->lacks_run_time) left_out_["Elapsed is INVALID, and no End tells the run time"].push_back(line);
    never_ran_ += reading->never_ran ? 1 : 0;
    still_running_ += reading->is_running ? 1 : 0;
    if (reading->job) trace_.jobs.push_back(std::move(*reading->job));
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("line {}: {}", line, error.what()));
  }

  Trace finish() && {
    auto& notes = trace_.notes;
    if (never_ran_ > 0) notes.push_back(fmt::format("{} jobs that never ran are left out", never_ran_));
    if (still_running_ > 0)
      notes.push_back(
          fmt::format("{} jobs had not ended; each runs on, at most until its time limit", still_running_));
    for (const auto& [why, lines] : left_out_)
      notes.push_back(fmt::format("line {}{} left out: {}", lines.front(),
                                  lines.size() == 1 ? " is" : fmt::format(" and {} more are", lines.size() - 1),
                                  why));
    return std::move(trace_);
  }

 private:
  struct Reading {
    std::optional<TraceJob> job;
    bool never_ran = false;
    bool lacks_run_time = false;
    bool is_running = false;
  };

  void read_header(const Row& row) {
    constexpr std::array free_text{"jobname", "constraints", "comment",   "admincomment", "systemcomment",
                                   "workdir", "submitline",  "container", "extra",        "licenses",
                                   "stdin",   "stdout",      "stderr",    "wckey",        "reservation"};
    width_ = row.size();
    for (std::size_t index = 0; index < row.size(); ++index) {
      columns_[column_name(row[index])] = index;
      if (contains(free_text, column_name(row[index]))) text_columns_.push_back(index);
    }
    for (const auto& [ours, theirs] : options_.columns) {
      const auto* index = lookup(columns_, column_name(theirs));
      if (!index || !contains(std::array{"name", "queue", "namespace", "user", "priorityclass", "topology"},
                              column_name(ours)))
        throw BadInput(fmt::format(
            "--column {}={}: in a sacct listing, map name, queue, namespace, user, priorityClass or "
            "topology to one of its columns",
            ours, theirs));
      columns_["=" + column_name(ours)] = *index;
    }
    const auto has = [&](const char* name) { return columns_.contains(name); };
    const auto require = [](bool is_there, const char* name) {
      if (!is_there) throw BadInput(fmt::format("the column {} is missing; {}", name, advice));
    };
    require(has("submit") || has("eligible"), "Submit");
    require(has("elapsed") || has("elapsedraw") || (has("start") && has("end")), "Elapsed");
    require(std::ranges::any_of(std::array{"alloctres", "reqtres", "ncpus", "alloccpus", "reqcpus"}, has),
            "AllocTRES");
  }

  Reading read_row(const Row& row, std::size_t line) {
    row_ = &row;
    const auto id = cell({"jobid", "jobidraw"});
    // Skip job steps, which are part of their job, and the repeated headers of concatenated listings.
    if (contains(id, '.') || column_name(id).starts_with("jobid")) return {};
    if (!has_started()) return {.never_ran = true};
    const auto span = run_time();
    const bool is_running = contains(std::array{"RUNNING", "SUSPENDED"}, cell({"state"})) ||
                            (cell({"state"}).empty() && is_unset("end"));
    if (!span && !is_running) return {.lacks_run_time = true};
    // A job that was cancelled while it waited has a start time, but was given nothing.
    const bool cancelled = cell({"state"}).starts_with("CANCELLED") ||
                           (columns_.contains("alloctres") && cell({"alloctres"}).empty());
    if (span == Duration{} && cancelled) return {.never_ran = true};
    auto job = read_job(id, span.value_or(Duration{}), line);
    job.runs_on = is_running;
    return {.job = std::move(job), .is_running = is_running};
  }

  /// Empty unless all the readings that make sense agree.
  std::optional<Reading> read_with_bars(const Row& row, std::size_t line) {
    constexpr std::size_t most_readings = 2000;
    const auto extra = row.size() - width_;
    if (std::pow(extra + 1, text_columns_.size() - 1) > most_readings) return std::nullopt;
    const auto facts_of = [](const TraceJob& job) {
      return std::tie(job.name, job.queue, job.submit, job.run_time, job.pods, job.per_pod, job.limit_seconds,
                      job.user);
    };
    std::optional<Reading> found;
    bool agree = true;
    for_each_reading(row, text_columns_, extra, [&](const Row& merged) {
      try {
        auto reading = read_row(merged, line);
        if (found && found->job && reading.job)
          agree = agree && facts_of(*found->job) == facts_of(*reading.job);
        if (!found || !found->job) found = std::move(reading);
      } catch (const BadInput&) {
        return;
      }
    });
    return agree ? found : std::nullopt;
  }

  /// The current row's first non-empty cell among the columns `names`.
  std::string cell(std::initializer_list<const char*> names) const {
    for (const auto* name : names) {
      if (const auto* index = lookup(columns_, name); index && !(*row_)[*index].empty()) return (*row_)[*index];
    }
    return {};
  }

  template <class T>
  static T must(const std::optional<T>& value, const char* column, const std::string& text) {
    if (!value)
      throw BadInput(fmt::format("{} is \"{:.60}\", which is not as sacct prints it by default", column, text));
    return *value;
  }

  Time time_in(const char* column) const {
    const auto text = cell({column});
    const auto seconds = parse_integer<std::uint32_t>(text);
    return seconds ? Time(Seconds(*seconds)) : must(parse_date(text), column, text);
  }

  bool is_unset(const char* column) const { return contains(std::array{"None", "Unknown"}, cell({column})); }
  bool has_time(const char* column) const { return !cell({column}).empty() && !is_unset(column); }
  bool has_started() const { return !is_unset("start") && cell({"state"}) != "PENDING"; }

  /// Empty if the listing does not tell.
  std::optional<Duration> run_time() const {
    auto text = cell({"elapsedraw", "elapsed"});
    if (text.empty() || text == "INVALID")
      return has_time("start") && has_time("end")
                 ? std::optional(std::max(time_in("end") - time_in("start"), Duration{}))
                 : std::nullopt;
    if (std::ranges::count(text, ':') == 1) text.insert(0, "00:");
    return must(parse_span(text), "Elapsed", text);
  }

  /// A job that is held, or waits for another, asks for resources only once it is eligible.
  Time submit_time() const {
    if (!has_time("eligible")) return time_in("submit");
    return has_time("submit") ? std::max(time_in("submit"), time_in("eligible")) : time_in("eligible");
  }

  /// `TimelimitRaw` is in minutes. A job that named no limit has a word, such as "Partition_Limit".
  std::optional<std::int32_t> time_limit() const {
    const bool is_raw = !cell({"timelimitraw"}).empty();
    auto text = cell({"timelimitraw", "timelimit"});
    if (text.empty() || contains(std::array{"UNLIMITED", "Partition_Limit", "INVALID"}, text))
      return std::nullopt;
    if (std::ranges::count(text, ':') == 1) text.insert(0, "00:");
    const auto span = must(parse_span(is_raw ? text + "m" : text), "Timelimit", text);
    return span == Duration{} ? std::nullopt : as_limit(span);
  }

  /// The job's resources, summed over its machines. Their number is returned as the resource "node".
  Resources totals() const {
    static const Labels names{{"cpu", "cpu"}, {"mem", "memory"}, {"node", "node"}, {"gres/gpu", "gpu"}};
    Resources totals;
    for_each_row(cell({"alloctres", "reqtres"}), ',', false, 1, [&](const Row& entries, std::size_t) {
      Quantity typed_gpus;
      for (const auto& entry : entries) {
        if (!contains(entry, '='))
          throw BadInput(fmt::format("TRES ends in \"{:.60}\"; is the file cut short?", entry));
        const auto name = entry.substr(0, entry.find('='));
        const auto amount = [&] {
          return must(parse_amount(entry.substr(entry.find('=') + 1), name == "mem"), "TRES", entry);
        };
        if (names.contains(name)) totals[names.at(name)] = amount();
        if (name.starts_with("gres/gpu:")) typed_gpus += amount();
      }
      if (!typed_gpus.is_zero()) totals.emplace("gpu", typed_gpus);
    });
    if (const auto text = cell({"ncpus", "alloccpus", "reqcpus"}); !text.empty())
      totals.emplace("cpu", must(parse_amount(text, false), "NCPUS", text));
    if (const auto text = cell({"nnodes", "allocnodes"}); !text.empty() && !totals.contains("node"))
      totals["node"] = must(parse_amount(text.substr(0, text.find('-')), false), "NNodes", text);
    totals["node"] = std::clamp(totals["node"], Quantity::of(1), Quantity::of(INT32_MAX));
    if (const auto gres = cell({"allocgres", "reqgres"}); gres.starts_with("gpu:") && !totals.contains("gpu"))
      totals["gpu"] = totals["node"] * parse_integer(gres.substr(gres.rfind(':') + 1)).value_or(1);
    add_requested_memory(totals);
    return totals;
  }

  /// Older Slurm releases give `ReqMem` for each core (suffix c) or for each machine (suffix n).
  void add_requested_memory(Resources& totals) const {
    auto text = cell({"reqmem"});
    if (text.empty() || text.ends_with('?') || totals.contains("memory")) return;
    auto times = Quantity::of(1);
    if (text.ends_with('c') || text.ends_with('n')) {
      times = value_of(totals, text.back() == 'c' ? "cpu" : "node");
      text.pop_back();
    }
    totals["memory"] = must(parse_amount(text, true), "ReqMem", text) * times;
  }

  TraceJob read_job(const std::string& id, Duration span, std::size_t line) {
    auto requests = totals();
    const auto nodes = static_cast<std::int32_t>(requests.extract("node").mapped().approximate());
    // Kubernetes has no fractional GPUs, and rounding up would overcharge. So a job whose GPUs do not divide
    // evenly among its machines becomes one Pod.
    const auto gpus = static_cast<std::int64_t>(value_of(requests, "gpu").approximate());
    const auto pods = gpus % nodes == 0 ? nodes : 1;
    for (auto& [name, amount] : requests) {
      const auto step = name == "cpu" ? Quantity::thousandths(1) : Quantity::of(1);
      amount = Quantity::of_billionths((amount / pods).billionths() / step.billionths() * step.billionths());
    }
    std::erase_if(requests, [](const auto& entry) { return entry.second.is_zero(); });
    const auto partition = cell({"=queue", "partition"});
    const auto or_else = [](const std::string& text, const std::string& otherwise) {
      return text.empty() ? otherwise : text;
    };
    return {or_else(cell({"=name"}), id),
            {or_else(cell({"=namespace"}), "default"),
             or_else(partition.substr(0, partition.find(',')), "default")},
            submit_time().time_since_epoch(),
            span,
            pods,
            0,
            pool_.intern(requests),
            line,
            time_limit(),
            cell({"=user", "user"}),
            cell({"=priorityclass"}),
            topologies_.read(cell({"=topology"}))};
  }

  const TraceOptions& options_;
  Trace trace_{.has_dates = true, .is_foreign = true};
  /// Those from --column have oncue's name after a "=".
  std::map<std::string, std::size_t> columns_;
  std::vector<std::size_t> text_columns_;
  std::size_t width_ = 0;
  const Row* row_ = nullptr;
  std::int64_t never_ran_ = 0;
  std::int64_t still_running_ = 0;
  /// Line numbers, by the reason.
  std::map<std::string, std::vector<std::size_t>> left_out_;
  RequestPool pool_;
  TopologyCells topologies_;
};

}  // namespace

Trace parse_sacct_listing(std::string_view text, std::size_t line, const TraceOptions& options) {
  SacctListing reader(options);
  for_each_row(text, '|', false, line, [&](const Row& row, std::size_t number) { reader.take(row, number); });
  return std::move(reader).finish();
}

}  // namespace oncue
