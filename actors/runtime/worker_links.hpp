#pragma once

#include "actors/support/environment.hpp"
#include "messages/workers.hpp"

namespace oncue {

/// Gives each worker a client and a cluster store of its own, so that one that hangs delays no other. Empty if
/// the environment can reach no other cluster.
ConnectWorker worker_connector(const Environment& environment);

/// Reads a Secret in `namespace_name` through `cluster`, or a file. `take` is not called if the cluster fails
/// to answer, because the kubeconfig has then probably not changed.
void read_kubeconfig(const KubeconfigSource& source, const Caller& cluster, const std::string& namespace_name,
                     const std::function<void(Kubeconfig)>& take);

}  // namespace oncue
