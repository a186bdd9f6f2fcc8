#include "app/io/cluster_reader.hpp"

#include "actors/cluster_store/reflector.hpp"
#include "app/io/configuration_files.hpp"
#include "app/io/logging.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/blind_spots.hpp"
#include "core/sharding/assignments_record.hpp"
#include "net/kubernetes/listing.hpp"

namespace oncue {

ClusterReader::ClusterReader(const ClusterOptions& options)
    : access_(find_cluster(options.kubeconfig, options.context)), client_(access_, {}) {}

std::optional<std::vector<Object>> ClusterReader::try_list(std::string_view kind,
                                                           const std::string& namespace_name,
                                                           const std::string& label_selector) try {
  std::vector<Object> objects;
  const auto log = make_logger(false);
  const auto query = label_selector.empty() ? "" : "?labelSelector=" + percent_encoded(label_selector);
  for (const auto& item : list_all(client_, path_of(*find_kind(kind), {namespace_name}) + query)) {
    if (auto object = read_object(*find_kind(kind), to_text(item), *log)) objects.push_back(std::move(*object));
  }
  return objects;
} catch (const Forbidden&) {
  // RBAC answers before the server looks for the kind, and a cluster that runs Kueue lacks these.
  const auto& resource = *find_kind(kind);
  if (resource.group == accounting_group && get(group_version_path(resource)).is_null())
    return std::vector<Object>{};
  return std::nullopt;
}

std::vector<Object> ClusterReader::list(std::string_view kind, const std::string& namespace_name) {
  if (auto all = try_list(kind, "")) return std::move(*all);
  auto some =
      find_kind(kind)->namespaced && !namespace_name.empty() ? try_list(kind, namespace_name) : std::nullopt;
  hidden_[kind] = some ? namespace_name : "";
  return some.value_or(std::vector<Object>{});
}

std::vector<Object> ClusterReader::list_whole(std::string_view kind) {
  auto all = try_list(kind, "");
  if (!all)
    throw BadInput(
        fmt::format("you are not allowed to list {}; ask for that right", find_kind(kind)->resource()));
  return std::move(*all);
}

bool ClusterReader::may_list(std::string_view kind, const std::string& namespace_name) {
  return request({"GET", path_of(*find_kind(kind), {namespace_name}) + "?limit=1"}).code != 403;
}

void ClusterReader::load(ClusterView& view, const std::string& namespace_name) {
  for (const auto kind : ClusterView::kinds()) {
    if (!bears_on_decisions(kind, view)) continue;
    for (const auto& object : list(kind, namespace_name)) view.observe({object});
  }
}

Json ClusterReader::get(const std::string& path) {
  const auto response = client_.call({"GET", path}, Seconds(10));
  return response.code == 200 ? Json::parse(response.body, nullptr, false) : Json();
}

/// Use oncue's published Configuration only if nobody else holds the leader's Lease. The Lease of the shard
/// assignments, which carries it, stays behind when Kueue takes over again.
std::optional<std::string> ClusterReader::published_configuration() {
  const auto named_anywhere = [&](const char* collection, const std::string& name) {
    const auto items =
        member(get(fmt::format("{}?fieldSelector=metadata.name%3D{}", collection, name)), "items");
    if (items.size() == 1) return items[0];
    std::string path = collection;
    return get(path.insert(path.rfind('/'), "/namespaces/" + Configuration{}.namespace_) + "/" + name);
  };
  constexpr auto leases = "/apis/coordination.k8s.io/v1/leases";
  const auto leader =
      text_of(at_path(named_anywhere(leases, LeaderElection{}.resource_name), "spec.holderIdentity"));
  const auto assignments =
      leader.empty() || leader.starts_with("oncue_") ? named_anywhere(leases, assignments_lease_name) : Json();
  for (const auto& text : {member(at_path(assignments, "metadata.annotations"), configuration_annotation),
                           member(member(named_anywhere("/api/v1/configmaps", "kueue-manager-config"), "data"),
                                  "controller_manager_config.yaml")}) {
    if (text.is_string()) return text_of(text);
  }
  return std::nullopt;
}

Configuration ClusterReader::configuration(const std::string& file) {
  if (!file.empty()) return parse_configuration_file(file).configuration;
  try {
    if (const auto text = published_configuration()) return parse_configuration(*text).configuration;
  } catch (const BadInput&) {
    // The Configuration is of a Kueue release that oncue does not support, so treat it as missing.
    guessed_configuration_ = true;
  }
  guessed_configuration_ = true;
  const auto queues = member(get(path_of(*find_kind(ClusterQueue::kind), {}) + "?limit=1"), "items");
  const bool fair = !queues.empty() && !at_path(queues[0], "status.fairSharing").is_null();
  return parse_configuration(fmt::format("{}{}", default_configuration, fair ? "\nfairSharing: {}" : ""))
      .configuration;
}

std::vector<std::string> ClusterReader::notes() const {
  std::vector<std::string> unseen;
  unseen.reserve(hidden_.size());
  for (const auto& [kind, seen_in] : hidden_)
    unseen.push_back(find_kind(kind)->plural + (seen_in.empty() ? "" : " outside namespace " + seen_in));
  std::vector<std::string> notes;
  if (!unseen.empty()) notes.push_back("You are not allowed to list " + joined(unseen, ", "));
  if (guessed_configuration_)
    notes.emplace_back(
        "The control plane's configuration could not be read, so Kueue's defaults are assumed; give --config");
  return notes;
}

}  // namespace oncue
