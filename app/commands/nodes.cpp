#include <fmt/core.h>

#include "app/commands/commands.hpp"
#include "app/io/output.hpp"
#include "core/common/lookup.hpp"
#include "core/sharding/assignments_record.hpp"
#include "net/kubernetes/listing.hpp"

namespace oncue {
namespace {

struct NodesOptions {
  ClusterOptions cluster;
  std::string namespace_name;
  std::string output;
};

AssignmentsRecord find_assignments(const NodesOptions& options) {
  ApiClient client(find_cluster(options.cluster.kubeconfig, options.cluster.context), {});
  const auto response = client.call(
      {"GET", fmt::format("{}?fieldSelector=metadata.name%3D{}",
                          path_of(*find_kind("Lease"), {options.namespace_name}), assignments_lease_name)});
  if (response.code != 200) throw BadInput("cannot list Leases: " + problem_in(response));
  const auto found = member(parse_json(response.body), "items");
  if (found.empty())
    throw BadInput(fmt::format("there is no Lease {}, so no oncue has led here", assignments_lease_name));
  if (found.size() > 1)
    throw BadInput(fmt::format("several namespaces have a Lease {}; name one with -n", assignments_lease_name));
  return AssignmentsRecord::read(found[0]);
}

std::string listed(const std::vector<std::string>& names) { return names.empty() ? "-" : joined(names, ","); }

/// Prints who holds each role. Throws BadInput.
int show_nodes(const NodesOptions& options) {
  const auto assignments = find_assignments(options);
  if (options.output == "json") {
    print_json(assignments.json());
    return 0;
  }
  Table roles{{"ROLE", "STATE", "NODE", "EPOCH", "STANDBY"}};
  std::map<std::string, std::vector<std::string>> held;
  for (const auto& [role, node, epoch, standbys] : assignments.roles) {
    roles.push_back({role, "active", node, std::to_string(epoch), listed(standbys)});
    if (node.empty()) roles.back() = {role, "vacant", "-", "-", listed(standbys)};
    held[node].push_back(role);
  }
  Table nodes{{"NODE", "OFFERS", "HOLDS"}};
  for (const auto& [name, offered] : assignments.nodes)
    nodes.push_back({name, listed(offered), listed(held[name])});
  print_table(roles);
  fmt::print("\n");
  print_table(nodes);
  return 0;
}

}  // namespace

void add_nodes_command(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "nodes", "Show which oncue process holds each role, and which stand by",
                  "oncue nodes --kubeconfig ./plane/kubeconfig", show_nodes);
  add_cluster_options(command, options.cluster);
  command.add_option("-n,--namespace", options.namespace_name, "That of oncue's lease. By default, any")
      ->type_name("NAME");
  add_output(command, options.output);
}

}  // namespace oncue
