#pragma once

#include "app/io/cluster_options.hpp"
#include "core/explain/explanation.hpp"
#include "core/schema/json.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// Reads a cluster with the user's own rights, and notes what those did not reach. Each call blocks, and throws
/// BadInput for any failure but a refusal.
class ClusterReader {
 public:
  explicit ClusterReader(const ClusterOptions& options);

  /// That of the kubeconfig's context, or "default".
  const std::string& home() const { return access_.namespace_name; }

  /// All of a kind or, failing that, those in `namespace_name`.
  std::vector<Object> list(std::string_view kind, const std::string& namespace_name = "");
  /// Throws BadInput unless it may see them all.
  std::vector<Object> list_whole(std::string_view kind);
  /// Null unless the answer is 200.
  Json get(const std::string& path);

  /// From `file` if one is given, or else as the control plane has published it. Failing that, Kueue's
  /// defaults.
  Configuration configuration(const std::string& file);

  bool saw_all(std::string_view kind) const { return !hidden_.contains(kind); }
  /// What it could not see or find out, a sentence for each.
  std::vector<std::string> notes() const;

 private:
  std::optional<std::vector<Object>> try_list(std::string_view kind, const std::string& namespace_name);
  std::optional<std::string> published_configuration();

  ClusterAccess access_;
  ApiClient client_;
  /// By kind: where it could be seen.
  std::map<std::string_view, std::string> hidden_;
  bool guessed_configuration_ = false;
};

}  // namespace oncue
