#include "app/snapshot.hpp"

#include "actors/runtime/systems.hpp"
#include "app/cluster_reader.hpp"
#include "app/manifests.hpp"
#include "app/output.hpp"
#include "core/schema/snapshot.hpp"

namespace oncue {

int print_snapshot(const SnapshotOptions& options) {
  ClusterReader reader(options.cluster);
  ClusterView view;
  auto kinds = ClusterView::kinds();
  std::erase(kinds, Pod::kind);
  kinds.insert(kinds.end(), {WorkloadPriorityClass::kind, PriorityClass::kind});
  for (const auto kind : kinds) {
    for (const auto& object :
         kind == ClusterQueue::kind ? reader.list_whole(kind) : reader.list(kind, reader.home()))
      view.observe({object});
  }
  for (const auto& note : reader.notes()) warn(note);
  print_documents(snapshot_of(view, wall_clock()), options.output);
  return 0;
}

}  // namespace oncue
