#pragma once

#include "actors/api_server/api_server.hpp"
#include "core/insight/cluster_view.hpp"

namespace oncue {

struct Manifest {
  std::string file;
  /// That of a custom resource has a type only if its definition is among the files.
  Ref<Kind> kind;
  Json document;
};

/// The objects in some files, and in the .yaml, .yml and .json files of some folders. Namespaces and
/// definitions come first, and jobs and Workloads last. Throws BadInput, which names the file.
std::vector<Manifest> read_manifests(const std::vector<std::string>& paths);

bool is_work(const Kind& kind);

/// The object as it would be stored at `now`, with its status if it has one. It prints the warnings, and throws
/// BadInput.
Object admit_manifest(Manifest manifest, const ClusterView& view, const std::string& default_namespace,
                      Time now);

/// Applies each in turn, and then throws BadInput if any was refused. A job or a Workload that exists is left
/// as it is, so that a restart does not suspend what runs.
void apply_manifests(const std::vector<Manifest>& manifests, const ApiServerHandle& server,
                     spdlog::logger& log);

}  // namespace oncue
