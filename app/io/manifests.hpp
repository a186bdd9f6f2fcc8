#pragma once

#include "actors/api_server/api_server.hpp"
#include "app/io/manifest_files.hpp"

namespace oncue {

/// Sets each document's `kind`, and drops the documents for which that fails. Namespaces and CRDs come first,
/// and jobs and Workloads last. `foreign` is the level at which an unknown kind is reported.
std::vector<Manifest> with_kinds(std::vector<Manifest> documents, const Remarks& remarks,
                                 Remark::Level foreign);

/// The objects in some files and folders, ordered as by `with_kinds`. Throws BadInput, which names the file and
/// the line.
std::vector<Manifest> read_manifests(const std::vector<std::string>& paths);

/// Drops the documents that have no bearing on admission, such as a job's Service, or oncue's own definitions.
std::vector<Manifest> without_bystanders(std::vector<Manifest> documents);
/// Like `read_manifests`, without those.
std::vector<Manifest> read_what_bears_on_admission(const std::vector<std::string>& paths);

bool is_work(const Kind& kind);
/// A Pod, or a kind such as Deployment whose Pods may wait for admission.
bool has_pods(const Kind& kind);

/// Applies each in turn, without committing. Throws BadInput if any was refused. A job or a Workload that
/// exists is left as it is, so that a restart does not suspend what runs.
void stage_manifests(const std::vector<Manifest>& manifests, Database& database,
                     const Environment& environment);

}  // namespace oncue
