#pragma once

#include "app/io/manifest_files.hpp"
#include "core/explain/cluster_view.hpp"

// Defaults and validates manifests as a cluster would, without a server.
namespace oncue {

/// The object as it would be stored at `now`, with its status if it has one. Empty if there was an error.
std::optional<Object> admit_manifest(Manifest manifest, const ClusterView& view,
                                     const std::string& default_namespace, Time now, const Remarks& remarks);

/// Adds the objects to `view` alone, as if they had been created. Returns the keys of the jobs' Workloads.
/// `remarks` gets the position of the manifest that a remark is about.
std::vector<Key> suppose(const std::vector<Manifest>& manifests, const std::string& default_namespace,
                         ClusterView& view, Time now,
                         const std::function<void(std::size_t, const Remark&)>& remarks);

struct ManifestView {
  ClusterView view;
  /// Where each object came from. A job's Workload comes from the job.
  std::map<Subject, const Manifest*> origins;
};

/// A view of a cluster that has just these objects. AdmissionChecks count as active, and a namespace exists if
/// any object names it. `unqueued` is called for each job that would get no Workload.
ManifestView view_of(const std::vector<Manifest>& manifests, const Configuration& configuration, Time now,
                     const Remarks& remarks, const Remarks& unqueued);

}  // namespace oncue
