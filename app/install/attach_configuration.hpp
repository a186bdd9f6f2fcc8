#pragma once

#include "app/install/kueue_installation.hpp"
#include "core/validation/configuration_file.hpp"

namespace oncue {

/// The settings of `oncue attach`, and what it has found of Kueue.
struct AttachConfiguration {
  ConfigurationFile file;
  KueueInstallation kueue;
  /// The text of Kueue's Configuration, if `file` was made from it.
  std::string adopted;
  /// Kueue's Lease, if that is not oncue's own.
  std::optional<LeaderElection> kueues_lease;
};

/// Reads `file` or, if that is empty, finds Kueue's Configuration, or else takes the defaults. Logs which.
/// Blocks. Throws BadInput.
AttachConfiguration find_configuration(const std::string& file, const std::vector<std::string>& job_kinds,
                                       const ClusterAccess& access, ClusterEditor& editor);

}  // namespace oncue
