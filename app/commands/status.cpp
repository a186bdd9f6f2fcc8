#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/io/output.hpp"
#include "app/io/plane_api.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/listings_json.hpp"
#include "core/explain/phrases.hpp"

namespace oncue {
namespace {

struct StatusOptions {
  ClusterOptions cluster;
  std::vector<std::string> names;
  std::string namespace_name;
  std::string flavor;
  std::string resource;
  bool only_waiting = false;
  std::string output;
};

/// For a cluster in which oncue does not answer.
Json read_directly(ClusterReader& reader, const Viewer& viewer) {
  ClusterView view;
  for (const auto kind : {ClusterQueue::kind, Cohort::kind}) {
    for (const auto& object : reader.list_whole(kind)) view.observe({object});
  }
  const auto home = viewer.namespaces ? *viewer.namespaces->begin() : "";
  for (const auto kind : {LocalQueue::kind, ResourceFlavor::kind, Node::kind, Workload::kind}) {
    for (const auto& object : reader.list(kind, home)) view.observe({object});
  }
  // Without all Workloads the counts would be wrong.
  if (!viewer.namespaces && reader.saw_all(Workload::kind)) {
    for (const auto& object : reader.try_list(MultiKueueCluster::kind, "").value_or(std::vector<Object>{}))
      view.observe({object});
  }
  auto overview = overview_of(view.catalog);
  // Whether a ClusterQueue is active depends on kinds that were not read, so trust its `Active` condition.
  for (auto& branch : overview) {
    if (branch.subject.kind != ClusterQueue::kind) continue;
    const auto* active =
        find_condition(view.catalog.cluster_queues.at(branch.subject.key)->status.conditions, names::active);
    branch.closed = active && active->status != "True" ? active->message : "";
  }
  if (reader.saw_all(Workload::kind) && reader.saw_all(LocalQueue::kind)) count_waiting(overview, view);
  auto capacity = reader.saw_all(Node::kind) && reader.saw_all(ResourceFlavor::kind)
                      ? capacity_of(overview, view)
                      : std::vector<FlavorCapacity>{};
  restrict_to(viewer, view.catalog, overview, capacity);
  std::ranges::for_each(reader.notes(), warn);
  return {{"tree", as_json(overview)}, {"flavors", as_json(capacity)}, {"workers", as_json(workers_of(view))}};
}

Json read_status(const StatusOptions& options) {
  ClusterReader reader(options.cluster);
  const auto& name = options.namespace_name;
  auto answer =
      ask_plane(reader, {"queuesummaries/summary"}, name.empty() ? reader.home() : name, !name.empty());
  if (answer.code == 200 && !answer.body.is_null())
    return {{"tree", std::move(answer.body["tree"])},
            {"flavors", std::move(answer.body["flavors"])},
            {"workers", answer.body.value("workers", Json::array())}};
  if (!answer.problem.empty() && answer.code != 403) warn(answer.problem);
  return read_directly(reader, name.empty() ? Viewer{} : Viewer{{{name}}});
}

template <class Keep>
void keep_only(Json& list, Keep keep) {
  std::erase_if(list.get_ref<Json::array_t&>(), [&](const Json& each) { return !keep(each); });
}

/// A cohort that is named brings all below it.
void keep_named(Json& tree, const std::vector<std::string>& names) {
  for (const auto& name : names) {
    if (std::ranges::none_of(tree, [&](const Json& row) { return row["name"] == name; }))
      throw BadInput(fmt::format("no ClusterQueue or cohort {} was found; `oncue status` lists them", name));
  }
  std::set<std::string> cohorts;
  auto kept = Json::array();
  for (auto& row : tree) {
    if (!contains(names, text_of(row["name"])) && !cohorts.contains(text_of(row["parent"]))) continue;
    if (row["kind"] == Cohort::kind) cohorts.insert(text_of(row["name"]));
    kept.push_back(std::move(row));
  }
  tree = std::move(kept);
}

void apply_filters(Json& status, const StatusOptions& options) {
  auto& tree = status["tree"];
  if (!options.names.empty()) keep_named(tree, options.names);
  if (options.only_waiting) keep_only(tree, [](const Json& row) { return row["waiting"] > 0; });
  std::set<std::pair<Json, Json>> shown;
  for (auto& row : tree) {
    keep_only(row["resources"], [&](const Json& slot) {
      const auto& resource = text_of(slot["resource"]);
      return (options.flavor.empty() || slot["flavor"] == options.flavor) &&
             (options.resource.empty() || resource == options.resource ||
              resource.ends_with("/" + options.resource));
    });
    for (const auto& slot : row["resources"]) shown.emplace(slot["flavor"], slot["resource"]);
  }
  if (!options.flavor.empty() || !options.resource.empty())
    keep_only(tree, [](const Json& row) { return !row["resources"].empty(); });
  keep_only(status["flavors"], [&](const Json& each) {
    return shown.contains({each["flavor"], each["resource"]});
  });
}

void print_tree(const Json& tree, bool had_any) {
  Table table{{"NAME", "WAITING", "RUNNING", "FLAVOR", "RESOURCE", "QUOTA", "USED", "BORROWED"}};
  for (const auto& branch : tree) {
    std::vector<std::string> row{std::string(2 * branch["depth"].get<std::size_t>(), ' ') +
                                     text_of(branch["name"]) + (branch["kind"] == Cohort::kind ? "/" : ""),
                                 to_text(branch["waiting"]), to_text(branch["running"])};
    if (branch["resources"].empty()) table.push_back(row);
    for (const auto& slot : branch["resources"]) {
      for (const auto* field : {"flavor", "resource", "quota", "used", "borrowed"})
        row.push_back(text_of(slot[field]));
      table.push_back(std::exchange(row, {"", "", ""}));
    }
  }
  tree.empty() ? fmt::print("{}\n", had_any ? "No queue passes the filters." : "There are no ClusterQueues.")
               : print_table(table);
  for (const auto& branch : tree) {
    if (const auto& closed = text_of(branch["closed"]); !closed.empty())
      fmt::print("{}: {}\n", printable(text_of(branch["name"])), printable(closed));
  }
}

void print_capacity(const Json& flavors) {
  if (std::ranges::all_of(flavors, [](const Json& each) { return each["nodes"] == 0; })) return;
  Table table{{"FLAVOR", "RESOURCE", "ALL QUOTA", "USED", "ON NODES", "IN SERVICE", "NODES IN SERVICE"}};
  for (const auto& each : flavors) {
    auto& row = table.emplace_back();
    for (const auto* field : {"flavor", "resource", "quota", "used", "allocatable", "inService"})
      row.push_back(text_of(each[field]));
    row.push_back(fmt::format("{} of {}", to_text(each["nodesInService"]), to_text(each["nodes"])));
    if (each["quotaExceedsNodes"] == true) row.emplace_back("more quota than is in service");
  }
  fmt::print("\n");
  print_table(table);
}

void print_workers(const Json& workers) {
  if (workers.empty()) return;
  Table table{{"WORKER", "STATE", "SINCE", "JOBS", "OFFERED"}};
  for (const auto& each : workers) {
    const auto& reason = text_of(each["reason"]);
    table.push_back({text_of(each["name"]),
                     text_of(each["state"]) + (reason.empty() ? "" : " (" + reason + ")"),
                     each["since"].is_null() ? "-" : text_of(each["since"]), to_text(each["jobs"]),
                     to_text(each["offered"])});
  }
  fmt::print("\n");
  print_table(table);
  for (const auto& each : workers) {
    if (each["state"] != "unreachable" || each["jobs"] == 0) continue;
    if (each["reason"] == "BadKubeConfig") {
      fmt::print(
          "{0} may be healthy, but its kubeconfig is of no use: kubectl describe multikueuecluster {0}\n",
          printable(text_of(each["name"])));
      continue;
    }
    fmt::print(
        "{0} still holds {1}. Once sure that no job runs there: kubectl annotate multikueuecluster {0} "
        "{2}=true\n",
        printable(text_of(each["name"])), counted(each["jobs"].get<std::size_t>(), "job"),
        names::gone_annotation);
  }
}

/// Prints the cohort trees. Throws BadInput.
int show_status(const StatusOptions& options) {
  auto status = read_status(options);
  const bool had_any = !status["tree"].empty() || !options.namespace_name.empty();
  apply_filters(status, options);
  if (options.output == "json") {
    print_json(status);
  } else {
    print_tree(status["tree"], had_any);
    print_capacity(status["flavors"]);
    print_workers(status["workers"]);
  }
  return 0;
}

}  // namespace

void add_status_command(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "status",
                  "Show the cohort trees, with quota, use and waiting work, and what the Nodes have",
                  "oncue status\n  oncue status research --resource gpu", show_status);
  command.add_option("names", options.names, "Only these ClusterQueues, or cohorts with all below them")
      ->type_name("NAME");
  command.add_option("-n,--namespace", options.namespace_name, "Only the queues that this namespace uses")
      ->type_name("NAME");
  command.add_option("--flavor", options.flavor, "Only this flavor")->type_name("NAME");
  command
      .add_option("--resource", options.resource, "Only this resource; gpu stands for any that ends in /gpu")
      ->type_name("NAME");
  command.add_flag("--waiting", options.only_waiting, "Only the queues in which work waits");
  add_cluster_options(command, options.cluster);
  add_output(command, options.output);
}

}  // namespace oncue
