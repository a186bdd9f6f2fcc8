#pragma once

#include <stop_token>

#include "net/kubernetes/kubeconfig.hpp"

namespace oncue {

/// Whether the plugin will get standard input, and so may be waiting for a person.
bool runs_interactively(const ExecPlugin& plugin);

/// Returns the plugin's standard output. It shares our standard error. `stop` kills it. Throws a
/// `std::runtime_error`.
std::string run_plugin(const ExecPlugin& plugin, const std::stop_token& stop);

}  // namespace oncue
