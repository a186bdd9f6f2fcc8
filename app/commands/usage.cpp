#include <fmt/core.h>

#include "actors/runtime/systems.hpp"
#include "app/commands/commands.hpp"
#include "app/io/cluster_reader.hpp"
#include "app/io/output.hpp"
#include "app/io/usage_output.hpp"
#include "core/accounting/usage_json.hpp"
#include "core/common/lookup.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

struct UsageOptions {
  ClusterOptions cluster;
  std::string from;
  std::string to;
  /// Empty for the default, which depends on whether there are worker clusters.
  std::string by;
  std::string namespace_name;
  std::string output;
};

std::string without_other_months(const Period& days, Time now) {
  std::vector<std::string> others;
  for (auto month = first_kept_month(now); month <= month_of(now); month += std::chrono::months(1)) {
    if (period_of(month).within(days).empty()) others.push_back(format_month(month));
  }
  return others.empty() ? "" : fmt::format("{} notin ({})", month_label, joined(others, ","));
}

/// Needs no running oncue. Empty if the user may not read everyone's usage.
std::optional<Json> read_from_store(ClusterReader& reader, UsageQuery query) {
  std::vector<Change> all;
  Objects<ResourceFlavor> flavors;
  // The records come after the Workloads, so they have the usage of any Workload that was deleted in between.
  for (const auto kind : {ResourceFlavor::kind, ClusterQueue::kind, Workload::kind, UsageRecord::kind}) {
    auto objects = reader.try_list(
        kind, "", kind == UsageRecord::kind ? without_other_months(query.days, wall_clock()) : "");
    if (!objects) return std::nullopt;
    for (auto& object : *objects) all.emplace_back(Change{std::move(object)}).apply_to(flavors);
  }
  if (reader.get(group_version_path(*find_kind(UsageRecord::kind))).is_null())
    warn(
        "the cluster has no UsageRecords, so this has only the Workloads that still exist; apply what `oncue "
        "manifests` prints");
  const auto now = wall_clock();
  UsageLedger ledger;
  ledger.tidy(Time{}, first_kept_month(now));
  ledger.observe(all, now);
  return as_json(report_usage(ledger, std::move(query), flavors, now));
}

Json ask_oncue(ClusterReader& reader, const UsageOptions& options) {
  const auto& name = options.namespace_name.empty() ? reader.home() : options.namespace_name;
  const auto response = reader.request(
      {"GET", fmt::format("/apis/{}/v1/namespaces/{}/usage/summary?from={}&to={}{}", oncue_visibility().group,
                          percent_encoded(name), percent_encoded(options.from), percent_encoded(options.to),
                          options.by.empty() ? "" : "&by=" + percent_encoded(options.by))});
  if (response.code == 403)
    throw BadInput(
        fmt::format("you are not allowed to read the usage of namespace {}; give -n with your own, or ask for "
                    "the ClusterRole oncue-user in it",
                    name));
  if (response.code != 200)
    throw BadInput("you may not read the UsageRecords, and oncue does not answer in their place: " +
                   problem_in(response));
  auto report = parse_json(response.body);
  for (const auto* field : {"apiVersion", "kind"}) report.erase(field);
  return report;
}

/// Throws BadInput.
int show_usage(const UsageOptions& options) {
  const UsageQuery query{UsageQuery::days_between(options.from, options.to, wall_clock()),
                         parse_dimensions(options.by.empty() ? "queue" : options.by), options.namespace_name,
                         options.by.empty()};
  ClusterReader reader(options.cluster);
  auto stored = read_from_store(reader, query);
  const auto report = stored ? std::move(*stored) : ask_oncue(reader, options);
  if (const auto first = first_kept_month(wall_clock()); month_of(query.days.start) < first)
    warn(fmt::format("usage from before {} is not kept", format_month(first)));
  if (const auto& name = options.namespace_name;
      stored && !name.empty() && member(report, "rows").empty() &&
      reader.request({"GET", path_of(*find_kind(Namespace::kind), {.name = name})}).code == 404)
    warn(fmt::format("there is no namespace {}; check its spelling", name));
  for (const auto& warning : texts_of(member(report, "warnings"))) warn(warning);
  if (options.output == "json") {
    print_json(report);
  } else if (options.output == "csv") {
    print_usage_csv(report);
  } else {
    const auto& name = text_of(member(report, "namespace"));
    fmt::print("From {} through {}, in UTC{}\n\n", text_of(member(report, "from")),
               text_of(member(report, "to")), name.empty() ? "" : ", in namespace " + printable(name));
    print_usage_table(report);
  }
  return 0;
}

}  // namespace

void add_usage_command(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "usage", "Show who held how much quota, in hours",
                  "oncue usage --from 2030-01 --to 2030-03 --by month,queue,user -o csv", show_usage);
  add_cluster_options(command, options.cluster);
  command
      .add_option("--from", options.from, "The first day or month, in UTC; by default the first of the month")
      ->type_name("DATE");
  command.add_option("--to", options.to, "The last day or month, which is included; by default today")
      ->type_name("DATE");
  add_usage_keys(command, options.by);
  command
      .add_option("-n,--namespace", options.namespace_name,
                  "Only this one; by default all, or your own if you may not read all")
      ->type_name("NAME");
  add_output(command, options.output, {"json", "csv"});
}

}  // namespace oncue
