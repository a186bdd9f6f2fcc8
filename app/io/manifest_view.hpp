#pragma once

#include "app/io/manifest_files.hpp"
#include "core/explain/cluster_view.hpp"

// Manifests as a cluster would take them, without a server.
namespace oncue {

/// The object as it would be stored at `now`, with its status if it has one. Empty if there was an error.
std::optional<Object> admit_manifest(Manifest manifest, const ClusterView& view,
                                     const std::string& default_namespace, Time now, const Remarks& remarks);

struct ManifestView {
  ClusterView view;
  /// Where each object came from. A job's Workload comes from the job.
  std::map<Subject, const Manifest*> origins;
};

/// A cluster that has just these objects. Checks count as active, and a namespace that is only named exists.
/// `unqueued` is told of a job that would get no Workload.
ManifestView view_of(const std::vector<Manifest>& manifests, const Configuration& configuration, Time now,
                     const Remarks& remarks, const Remarks& unqueued);

}  // namespace oncue
