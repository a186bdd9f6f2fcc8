#include "core/explain/snapshot.hpp"

#include "actors/runtime/systems.hpp"
#include "app/commands/commands.hpp"
#include "app/io/cluster_reader.hpp"
#include "app/io/manifests.hpp"
#include "app/io/output.hpp"
#include "core/model/multikueue.hpp"

namespace oncue {
namespace {

struct SnapshotOptions {
  ClusterOptions cluster;
  std::string output;
};

/// Prints a cluster's queues, nodes and unfinished workloads, as input for a simulation. Throws BadInput.
int print_snapshot(const SnapshotOptions& options) {
  ClusterReader reader(options.cluster);
  ClusterView view;
  auto kinds = ClusterView::kinds();
  for (const auto kind : {Pod::kind, MultiKueueCluster::kind, MultiKueueConfig::kind}) std::erase(kinds, kind);
  for (const auto kind : kinds) {
    for (const auto& object :
         kind == ClusterQueue::kind ? reader.list_whole(kind) : reader.list(kind, reader.home()))
      view.observe({object});
  }
  for (const auto& note : reader.notes()) warn(note);
  print_documents(snapshot_of(view, wall_clock()), options.output);
  return 0;
}

}  // namespace

void add_snapshot_command(CLI::App& program, int& code) {
  auto [command, options] = add_command(
      program, code, "snapshot", "Print a cluster's queues, nodes and workloads, as input for simulate",
      "oncue snapshot > now.yaml && oncue simulate -f now.yaml", print_snapshot);
  add_cluster_options(command, options.cluster);
  add_output(command, options.output, {"yaml", "json"});
}

}  // namespace oncue
