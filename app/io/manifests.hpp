#pragma once

#include "actors/api_server/api_server.hpp"
#include "app/io/manifest_files.hpp"

namespace oncue {

/// Gives documents their kinds, and leaves out those that have none. Namespaces and definitions come first, and
/// jobs and Workloads last. `foreign` says how bad a kind is that oncue does not know.
std::vector<Manifest> with_kinds(std::vector<Manifest> documents, const Remarks& remarks,
                                 Remark::Level foreign);

/// The objects in some files and folders, in that order. Throws BadInput, which names the file and the line.
std::vector<Manifest> read_manifests(const std::vector<std::string>& paths);

bool is_work(const Kind& kind);

/// Applies each in turn, without committing. Throws BadInput if any was refused. A job or a Workload that
/// exists is left as it is, so that a restart does not suspend what runs.
void stage_manifests(const std::vector<Manifest>& manifests, Database& database,
                     const Environment& environment);

}  // namespace oncue
