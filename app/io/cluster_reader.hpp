#pragma once

#include "app/io/cluster_options.hpp"
#include "core/explain/explanation.hpp"
#include "core/schema/json.hpp"
#include "net/kubernetes/api_client.hpp"

namespace oncue {

/// Reads a cluster with the user's own RBAC rights, and notes what they may not list. Each call blocks, and
/// throws BadInput for any failure but a 403.
class ClusterReader {
 public:
  explicit ClusterReader(const ClusterOptions& options);

  /// The namespace of the kubeconfig's context, or "default".
  const std::string& home() const { return access_.namespace_name; }

  /// All objects of a kind or, if that is forbidden, those in `namespace_name`.
  std::vector<Object> list(std::string_view kind, const std::string& namespace_name = "");
  /// Throws BadInput unless the user may list the kind in all namespaces.
  std::vector<Object> list_whole(std::string_view kind);
  /// Empty if it is forbidden.
  std::optional<std::vector<Object>> try_list(std::string_view kind, const std::string& namespace_name = "",
                                              const std::string& label_selector = "");
  bool may_list(std::string_view kind, const std::string& namespace_name);
  /// Adds every object that can affect admission to `view`, which must have its Configuration.
  void load(ClusterView& view, const std::string& namespace_name);
  HttpResponse request(HttpRequest request) { return client_.call(std::move(request)); }
  /// Null unless the answer is 200.
  Json get(const std::string& path);

  /// From `file` if one is given, or else as the control plane has published it. Failing that, Kueue's
  /// defaults.
  Configuration configuration(const std::string& file);

  bool has_guessed_configuration() const { return guessed_configuration_; }
  bool saw_all(std::string_view kind) const { return !hidden_.contains(kind); }
  /// What it could not see or find out, a sentence for each.
  std::vector<std::string> notes() const;

 private:
  std::optional<std::string> published_configuration();

  ClusterAccess access_;
  ApiClient client_;
  /// The kinds that could not be listed in full, each with the one namespace that could, if any.
  std::map<std::string_view, std::string> hidden_;
  bool guessed_configuration_ = false;
};

}  // namespace oncue
