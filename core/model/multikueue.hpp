#pragma once

#include "core/model/checks.hpp"
#include "core/model/workload.hpp"

// MultiKueue: a manager cluster queues jobs, and dispatches each to one of its worker clusters.
namespace oncue {

enum class LocationType { Secret, Path };

struct KubeconfigSource {
  std::string location;
  LocationType location_type = LocationType::Secret;

  bool operator==(const KubeconfigSource&) const = default;
};

struct ClusterSource {
  /// Empty if the cluster names a ClusterProfile instead.
  std::optional<KubeconfigSource> kube_config;
};

struct MultiKueueClusterSpec {
  ClusterSource cluster_source;
};

struct MultiKueueClusterStatus {
  Conditions conditions;
};

struct MultiKueueCluster {
  static constexpr std::string_view kind = "MultiKueueCluster";
  Metadata metadata;
  MultiKueueClusterSpec spec;
  MultiKueueClusterStatus status;

  /// Whether an operator has said that no job runs there any more.
  bool is_declared_gone() const;
};

struct MultiKueueConfigSpec {
  /// In order of preference.
  std::vector<std::string> clusters;
};

struct MultiKueueConfig {
  static constexpr std::string_view kind = "MultiKueueConfig";
  Metadata metadata;
  MultiKueueConfigSpec spec;
};

bool is_multikueue_check(const AdmissionCheck& check);
/// The MultiKueueConfig in the check's `parameters`. Empty if they name anything else.
std::string config_name_of(const AdmissionCheck& check);

/// Whether the object is a copy that some manager has made on this cluster.
bool is_copy(const Metadata& object);

/// On a worker: when a copy's job is stopped, unless its manager has renewed the lease.
std::optional<Time> lease_expiry(const Workload& copy);

/// Why some workers have not taken a workload.
struct WorkerNote {
  std::vector<std::string> clusters;
  std::string why;

  bool operator==(const WorkerNote&) const = default;
};

/// Workers with the same reason share a note.
void add_note(std::vector<WorkerNote>& notes, const std::string& cluster, const std::string& why);
/// The message of a Pending MultiKueue check, with a line for each note.
std::string as_check_message(const std::vector<WorkerNote>& notes);
/// Empty for any other message.
std::vector<WorkerNote> worker_notes_in(const AdmissionCheckState& check);

}  // namespace oncue
