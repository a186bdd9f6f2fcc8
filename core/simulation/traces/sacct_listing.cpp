#include <array>

#include <fmt/core.h>

#include "core/common/bad_input.hpp"
#include "core/common/lookup.hpp"
#include "core/simulation/traces/formats.hpp"

namespace oncue {
namespace {

constexpr auto advice =
    "run sacct with --format=JobID,Partition,Submit,Start,Elapsed,Timelimit,NNodes,AllocTRES";

/// Slurm counts in powers of two, and in mebibytes where it names no unit.
std::optional<Quantity> parse_amount(std::string text, bool is_memory) {
  if (text.empty()) return std::nullopt;
  if (contains(std::string_view("KMGTP"), text.back())) return Quantity::parse(text + "i");
  return Quantity::parse(is_memory ? text + "Mi" : text);
}

class SacctListing {
 public:
  void take(const Row& row, std::size_t line) try {
    if (columns_.empty()) return read_header(row);
    if (row.size() != width_)
      throw BadInput(fmt::format(
          "it has other cells than the header, as when a name or a constraint holds a |; {}", advice));
    row_ = &row;
    const auto id = cell({"jobid", "jobidraw"});
    // Skip job steps, which are part of their job, and the repeated headers of concatenated listings.
    if (id.find('.') == std::string::npos && !column_name(id).starts_with("jobid")) read_job(id, line);
  } catch (const BadInput& error) {
    throw BadInput(fmt::format("line {}: {}", line, error.what()));
  }

  Trace finish() && {
    if (never_ran_ > 0) trace_.notes.push_back(fmt::format("{} jobs that never ran are left out", never_ran_));
    return std::move(trace_);
  }

 private:
  void read_header(const Row& row) {
    width_ = row.size();
    for (std::size_t index = 0; index < row.size(); ++index) columns_[column_name(row[index])] = index;
    const auto has = [&](const char* name) { return columns_.contains(name); };
    if (!has("submit") || !(has("elapsed") || has("elapsedraw") || (has("start") && has("end"))) ||
        !(has("alloctres") || has("reqtres") || has("ncpus") || has("alloccpus") || has("reqcpus")))
      throw BadInput(fmt::format("a column is missing; {}", advice));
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

  std::optional<Duration> run_time() const {
    const auto unset = [&](const char* column) {
      return contains(std::array{"None", "Unknown"}, cell({column}));
    };
    if (unset("start") || cell({"state"}) == "PENDING") return std::nullopt;
    auto text = cell({"elapsedraw", "elapsed"});
    if (text.empty())
      return unset("end") ? std::nullopt
                          : std::optional(std::max(time_in("end") - time_in("start"), Duration{}));
    if (std::ranges::count(text, ':') == 1) text.insert(0, "00:");
    const auto span = must(parse_span(text), "Elapsed", text);
    // A job that was cancelled while it waited has a start time, but was given nothing.
    const bool cancelled = cell({"state"}).starts_with("CANCELLED") ||
                           (columns_.contains("alloctres") && cell({"alloctres"}).empty());
    return span == Duration{} && cancelled ? std::nullopt : std::optional(span);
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

  void read_job(const std::string& id, std::size_t line) {
    const auto span = run_time();
    never_ran_ += span ? 0 : 1;
    if (!span) return;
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
    const auto partition = cell({"partition"});
    trace_.jobs.push_back(
        {id,
         {"default", partition.empty() ? "default" : partition.substr(0, partition.find(','))},
         time_in("submit").time_since_epoch(),
         *span,
         pods,
         0,
         pool_.intern(requests),
         line,
         time_limit(),
         cell({"user"})});
  }

  Trace trace_{.has_dates = true, .is_foreign = true};
  std::map<std::string, std::size_t> columns_;
  std::size_t width_ = 0;
  const Row* row_ = nullptr;
  std::int64_t never_ran_ = 0;
  RequestPool pool_;
};

}  // namespace

Trace parse_sacct_listing(std::string_view text, std::size_t line) {
  SacctListing reader;
  for_each_row(text, '|', false, line, [&](const Row& row, std::size_t number) { reader.take(row, number); });
  return std::move(reader).finish();
}

}  // namespace oncue
