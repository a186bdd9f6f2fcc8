#include "core/flavors/pools.hpp"

#include <set>

#include <boost/algorithm/string.hpp>
#include <fmt/core.h>

#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/model/names.hpp"

namespace oncue {
namespace {

/// On a Node: the keys of the labels and of the taint that oncue added, so that it never removes any others.
constexpr auto labels_annotation = "oncue/given-labels";
constexpr auto taint_annotation = "oncue/given-taint";
constexpr std::int64_t gibibyte = std::int64_t{1} << 30;
constexpr auto amd_resource = "amd.com/gpu";
constexpr auto nvidia_resource = "nvidia.com/gpu";

std::int64_t whole(Quantity amount) { return static_cast<std::int64_t>(amount.billionths() / Quantity::one); }
/// A tenth of a node is left for the pods that are not queued.
Quantity usable(Quantity amount) { return amount * 9 / 10; }
std::int64_t usable_bytes(Quantity memory) {
  return whole(usable(Quantity::of(whole(memory) / gibibyte * gibibyte)));
}

/// All that a pool's nodes have in common, but for memory.
struct Hardware {
  std::int64_t gpus = 0;
  std::int64_t cores = 0;
  std::string vendor;
  std::string model;

  std::string name() const {
    return fmt::format("{}-{}gpu-{}core-", vendor.empty() ? "cpu-only" : vendor + "-" + model, gpus, cores);
  }
  auto operator<=>(const Hardware&) const = default;
};

/// Short and plain enough to be part of a label's value.
std::string model_name(const std::string& product, std::initializer_list<const char*> noise) {
  constexpr std::size_t longest = 24;
  auto model = boost::to_lower_copy(product);
  for (const auto* word : noise) boost::erase_all(model, word);
  std::erase_if(model, [](char symbol) {
    return std::isalnum(static_cast<unsigned char>(symbol)) == 0 && symbol != '-';
  });
  if (model.size() > longest) model = model.substr(0, longest - 5) + short_digest(product);
  boost::trim_if(model, boost::is_any_of("-"));
  return model.empty() ? "unknown" : model;
}

const Resources& installed(const Node& node) {
  return node.status.capacity.empty() ? node.status.allocatable : node.status.capacity;
}

Hardware hardware_of(const Node& node) {
  const auto& labels = node.metadata.labels;
  Hardware hardware{.cores = whole(usable(value_of(installed(node), "cpu")))};
  const auto detect = [&](const char* vendor, const char* product, const char* count, const char* resource,
                          std::initializer_list<const char*> noise) {
    const auto offered = whole(value_of(installed(node), resource));
    if (!labels.contains(product) && offered == 0) return;
    hardware.vendor = vendor;
    hardware.model = model_name(value_of(labels, product), noise);
    hardware.gpus = parse_integer<std::uint16_t>(value_of(labels, count)).value_or(offered);
  };
  detect("amd", "amd.com/gpu.product-name", "beta.amd.com/gpu.family.AI", amd_resource,
         {"instinct", "radeon", "_", "oam", "amd", "series", "gpu"});
  detect("nvidia", "nvidia.com/gpu.product", "nvidia.com/gpu.count", nvidia_resource, {"-"});
  return hardware;
}

Resources quota_of(const Node& node, const Hardware& hardware) {
  const auto& allocatable = node.status.allocatable;
  const auto cpu = usable(value_of(allocatable, "cpu"));
  Resources quota{{"cpu", whole(cpu) > 0 ? Quantity::of(whole(cpu)) : Quantity::thousandths(whole(cpu * 1000))},
                  {"memory", Quantity::of(usable_bytes(value_of(allocatable, "memory")))}};
  if (!hardware.vendor.empty()) {
    const auto* resource = hardware.vendor == "amd" ? amd_resource : nvidia_resource;
    quota[resource] = value_of(allocatable, resource);
  }
  return quota * (node.takes_pods() ? 1 : 0);
}

Quantity memory_of(const Ref<Node>& node) { return value_of(installed(*node), "memory"); }

/// Firmware and kernels keep different amounts of memory, so nodes within 3% of the smallest count as alike.
std::vector<Pool> split_by_memory(const Hardware& hardware, std::vector<Ref<Node>> nodes) {
  std::ranges::stable_sort(nodes, {}, memory_of);
  std::vector<Pool> pools;
  for (const auto& node : nodes) {
    if (pools.empty() || memory_of(node) * 100 > memory_of(pools.back().nodes.front()) * 103) {
      const auto name = fmt::format("{}{}gi", hardware.name(), usable_bytes(memory_of(node)) / gibibyte);
      if (pools.empty() || pools.back().name != name) pools.push_back({name, hardware.model});
    }
    pools.back().nodes.push_back(node);
    add(pools.back().quota, quota_of(*node, hardware));
  }
  return pools;
}

/// A pool keeps the name in its Nodes' `kaiwo/nodepool` label, even if the Node that it was named after has
/// gone or a smaller one has joined. Otherwise its flavor would be replaced.
void keep_names(const Hardware& hardware, std::vector<Pool>& pools) {
  std::set<std::string> taken;
  for (const auto& pool : pools) taken.insert(pool.name);
  for (auto& pool : pools) {
    std::set<std::string> carried;
    for (const auto& node : pool.nodes) carried.insert(value_of(node->metadata.labels, pool_label));
    const auto kept = std::ranges::find_if(carried, [&](const std::string& name) {
      return name.starts_with(hardware.name()) && !taken.contains(name);
    });
    if (kept != carried.end() && !carried.contains(pool.name)) taken.insert(pool.name = *kept);
  }
}

bool is_control_plane(const Node& node) {
  return node.metadata.labels.contains("node-role.kubernetes.io/control-plane") ||
         node.metadata.labels.contains("node-role.kubernetes.io/master");
}

void set_or_erase(Labels& labels, const std::string& key, const std::string& value) {
  labels.erase(key);
  if (!value.empty()) labels[key] = value;
}

}  // namespace

std::vector<Pool> find_pools(const Objects<Node>& nodes, const NodeSettings& settings) {
  std::map<Hardware, std::vector<Ref<Node>>> alike;
  for (const auto& [key, node] : nodes) {
    // A node that has not reported its size yet belongs nowhere.
    if (installed(*node).empty() || (settings.exclude_master_nodes_from_node_pools && is_control_plane(*node)))
      continue;
    alike[hardware_of(*node)].push_back(node);
  }
  std::vector<Pool> pools;
  for (auto& [hardware, members] : alike) {
    auto found = split_by_memory(hardware, std::move(members));
    keep_names(hardware, found);
    std::ranges::move(found, std::back_inserter(pools));
  }
  return pools;
}

Node marked(Node node, const Pool* pool, const NodeSettings& settings) {
  auto& labels = node.metadata.labels;
  auto& annotations = node.metadata.annotations;
  std::vector<std::string> given;
  const auto earlier = value_of(annotations, labels_annotation);
  for (const auto& [key, value] : Labels{{worker_label, pool ? "true" : ""},
                                         {pool_label, pool ? pool->name : ""},
                                         {gpu_model_label, pool ? pool->gpu_model : ""}}) {
    if (earlier.find(key) != std::string::npos) labels.erase(key);
    if (value.empty() || value_of(labels, key) == value) continue;
    labels[key] = value;
    given.push_back(key);
  }
  set_or_erase(annotations, labels_annotation, joined(given, ","));

  auto& taints = node.spec.taints;
  const auto wanted = pool && !pool->gpu_model.empty() && settings.add_taints_to_gpu_nodes
                          ? settings.default_gpu_taint_key
                          : "";
  if (const auto before = value_of(annotations, taint_annotation); before != wanted) {
    std::erase_if(taints, [&](const Taint& taint) { return taint.key == before; });
    annotations.erase(taint_annotation);
  }
  if (!wanted.empty() && std::ranges::find(taints, wanted, &Taint::key) == taints.end()) {
    taints.push_back({wanted, "true", "NoSchedule"});
    annotations[taint_annotation] = wanted;
  }
  return node;
}

}  // namespace oncue
