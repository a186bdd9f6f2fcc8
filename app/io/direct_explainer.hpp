#pragma once

#include "app/io/cluster_reader.hpp"
#include "app/io/manifest_files.hpp"

namespace oncue {

/// Explains from what the user may read of the cluster, for one that runs Kueue, or where oncue does not
/// answer. Its results are those of `oncue explain -o json`. Its functions throw BadInput.
class DirectExplainer {
 public:
  /// `configuration` is the file of --config. `note`, if there is one, is added to an answer that is
  /// incomplete.
  DirectExplainer(ClusterReader& reader, std::string home, const std::string& configuration, std::string note);

  /// Empty if the object leads to no Workload that could be read.
  std::optional<Json> explain(const std::string& kind, const std::string& name);
  /// Of jobs that are not submitted. Any other object among them is taken to be applied too.
  Json explain(const std::vector<Manifest>& manifests);

 private:
  Json explanation_of(const Key& key, const std::optional<ExplainTarget>& target, bool is_supposed);
  /// A class that may not be read is taken to exist, and the answer then claims nothing that depends on it.
  void cover_priority_class_of(const Json& job);
  Json pending_in(const std::string& queue_path);
  void load_order(const std::string& cluster_queue);
  void take_position(Explanation& explanation);
  void take_eviction_time(Explanation& explanation);

  ClusterReader& reader_;
  std::string home_;
  std::string note_;
  ClusterView view_;
  Time now_;
  bool has_guessed_priority_ = false;
};

}  // namespace oncue
