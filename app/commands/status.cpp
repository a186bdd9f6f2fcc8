#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/io/cluster_reader.hpp"
#include "app/io/output.hpp"
#include "core/explain/json_output.hpp"
#include "core/model/names.hpp"

namespace oncue {
namespace {

struct StatusOptions {
  ClusterOptions cluster;
  std::string output;
};

/// Prints the cohort trees. Throws BadInput.
int show_status(const StatusOptions& options) {
  ClusterReader reader(options.cluster);
  Catalog catalog;
  for (const auto kind : {ClusterQueue::kind, Cohort::kind}) {
    for (const auto& object : reader.list_whole(kind)) catalog.observe({object});
  }
  auto overview = overview_of(catalog);
  // Whether a ClusterQueue is active depends on kinds that were not read, so trust its `Active` condition.
  for (auto& branch : overview) {
    const auto queue =
        branch.subject.kind == ClusterQueue::kind ? catalog.cluster_queues.at(branch.subject.key) : nullptr;
    if (!queue) continue;
    const auto* active = find_condition(queue->status.conditions, names::active);
    branch.closed = active && active->status != "True" ? active->message : "";
  }
  if (options.output == "json") {
    print_json({{"tree", as_json(overview)}});
    return 0;
  }
  Table table{{"NAME", "WAITING", "RUNNING", "FLAVOR", "RESOURCE", "QUOTA", "USED", "BORROWED"}};
  for (const auto& branch : overview) {
    std::vector<std::string> row{std::string(2 * static_cast<std::size_t>(branch.depth), ' ') +
                                     branch.subject.key.name + (branch.subject.kind == Cohort::kind ? "/" : ""),
                                 std::to_string(branch.pending), std::to_string(branch.admitted)};
    if (branch.amounts.empty()) table.push_back(row);
    for (const auto& [slot, amounts] : branch.amounts) {
      row.insert(row.end(), {slot.first, slot.second, amounts.quota.text(), amounts.reserved.text(),
                             amounts.borrowed().text()});
      table.push_back(std::exchange(row, {"", "", ""}));
    }
  }
  overview.empty() ? fmt::print("There are no ClusterQueues.\n") : print_table(table);
  for (const auto& branch : overview) {
    if (!branch.closed.empty()) fmt::print("{}: {}\n", branch.subject.key.name, printable(branch.closed));
  }
  return 0;
}

}  // namespace

void add_status_command(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "status", "Show the cohort trees, with quota, use and waiting work",
                  "oncue status", show_status);
  add_cluster_options(command, options.cluster);
  add_output(command, options.output);
}

}  // namespace oncue
