#include "core/flavors/sync_plan.hpp"

#include <fmt/core.h>
#include <gmock/gmock.h>

#include "core/common/lookup.hpp"
#include "core/flavors/pools.hpp"
#include "core/flavors/target.hpp"
#include "core/schema/codec.hpp"
#include "core/validation/admission.hpp"
#include "tests/core/support/nodes.hpp"
#include "tests/core/support/property.hpp"

namespace oncue::test {
namespace {

bool toss() { return draw(0, 1) == 1; }

DeclaredFlavor draw_flavor(const char* name, const std::vector<Topology>& topologies) {
  DeclaredFlavor flavor{.name = name, .node_labels = {{"pool", toss() ? "x" : "y"}}};
  if (toss()) flavor.tolerations = {{"spot", "Exists"}};
  if (!topologies.empty() && toss())
    flavor.topology_name = (toss() ? topologies.front() : topologies.back()).metadata.name;
  return flavor;
}

Declaration draw_declaration() {
  Declaration declared;
  for (const auto* name : {"a", "b"}) {
    if (toss()) declared.topologies.push_back({{.name = name}, {{{toss() ? "rack" : "block"}}}});
  }
  ResourceGroup group{{"cpu"}};
  for (const auto* name : {"a", "b", "c"}) {
    if (toss()) declared.workload_priority_classes.push_back({{.name = name}, draw(1, 2)});
    if (draw(0, 3) == 0) continue;
    declared.resource_flavors.push_back(draw_flavor(name, declared.topologies));
    group.flavors.push_back({name, {{"cpu", Quantity::of(draw(1, 2))}}});
  }
  for (const auto* name : {"a", "b"}) {
    if (toss()) continue;
    auto& queue = declared.cluster_queues.emplace_back(DeclaredQueue{.name = name});
    if (!group.flavors.empty()) queue.spec.resource_groups = {group};
    for (const auto* home : {"x", "y"}) {
      if (toss()) queue.namespaces.emplace_back(home);
    }
  }
  return declared;
}

/// Plays the API server, with its rules for edits, and a scheduler that has nothing running.
class Cluster {
 public:
  SyncInputs inputs;
  /// The objects that are someone else's.
  std::set<Subject> foreign;

  /// Starts with what an earlier KaiwoQueueConfig made, randomly altered, and partly owned by someone else.
  Cluster() {
    for (const auto* name : {"x", "y"}) put(Namespace{{.name = name}});
    put(make<Node>("n", node_in("r", "n", 4)));
    declare();
    converge();
    disturb(inputs.topologies);
    disturb(inputs.flavors);
    disturb(inputs.cluster_queues);
    disturb(inputs.local_queues);
    disturb(inputs.priority_classes);
  }

  void declare() {
    inputs.observe({share(KaiwoQueueConfig{{.name = declaration_name, .uid = "ours"}, draw_declaration()})});
  }

  /// Takes the steps one at a time, in any order that the plan allows.
  SyncPlan converge() {
    for (int round = 0;; ++round) {
      RC_ASSERT(round < 200);
      release(inputs.flavors);
      release(inputs.topologies);
      release(inputs.cluster_queues);
      auto plan = plan_sync(inputs);
      const auto steps = plan.next_steps();
      if (steps.empty()) return plan;
      const auto& step = *steps.at(static_cast<std::size_t>(draw(0, static_cast<int>(steps.size()) - 1)));
      RC_ASSERT(!foreign.contains(step.subject()));
      std::visit([&](const auto& object) { carry_out(step.edit.edit().verb, *object); },
                 step.edit.edit().object);
    }
  }

 private:
  template <class T>
  void put(T object) {
    if (object.metadata.uid.empty()) object.metadata.uid = std::to_string(++uids_);
    const Subject subject{T::kind, object.metadata.key()};
    inputs.observe({stored_[subject] = share(std::move(object))});
  }

  void erase(const Object& object) {
    stored_.erase({kind_of(object), metadata_of(object).key()});
    inputs.observe({object, true});
    for (const auto& [key, queue] : Objects<LocalQueue>(inputs.local_queues)) {
      const auto* owner = queue->metadata.controller();
      if (owner && owner->uid == metadata_of(object).uid) erase(queue);
    }
  }

  template <class T>
  void disturb(const Objects<T>& objects) {
    for (const auto& [key, object] : Objects<T>(objects)) {
      auto next = *object;
      const auto history = draw(0, 9);
      if (history == 0) {
        erase(object);
        continue;
      }
      if (history == 1) {
        next.metadata.owner_references.clear();
        foreign.insert({T::kind, key});
      }
      constexpr bool guarded = !std::same_as<T, LocalQueue> && !std::same_as<T, WorkloadPriorityClass>;
      if (guarded && history >= 2) next.metadata.finalizers = {names::in_use_finalizer};
      if (guarded && history == 2) next.metadata.deletion_timestamp = Time{};
      if (guarded && history == 3) next.metadata.annotations[names::hold_annotation] = names::drain_hold;
      put(std::move(next));
    }
  }

  template <class T>
  void release(const Objects<T>& objects) {
    for (const auto& [key, object] : Objects<T>(objects)) {
      auto next = *object;
      next.metadata.finalizers.clear();
      if (next.metadata.deletion_timestamp) {
        erase(object);
      } else if (next.metadata.annotations.contains(names::hold_annotation)) {
        put(std::move(next));
      }
    }
  }

  template <class T>
  void carry_out(Verb verb, T object) {
    const auto* before = lookup(stored_, Subject{T::kind, object.metadata.key()});
    RC_ASSERT((verb == Verb::Create) == (before == nullptr));
    if (verb == Verb::Update) RC_ASSERT(is_lawful_edit(*before, share(object)));
    if (verb == Verb::Delete && object.metadata.finalizers.empty()) return erase(Object(*before));
    if (verb == Verb::Delete) object.metadata.deletion_timestamp = Time{};
    put(std::move(object));
  }

  static bool is_lawful_edit(const Object& before, const Object& after) {
    const auto old = encode(before, Part::AllButStatus);
    auto document = encode(after, Part::AllButStatus);
    const Previous previous{old, before};
    const Configuration defaults;
    Findings findings;
    return admit_document(*find_kind(kind_of(after)), document, &previous, {defaults}, findings).has_value();
  }

  std::map<Subject, Object> stored_;
  int uids_ = 0;
};

template <class T>
void expect_as_declared(const std::map<std::string, T>& wanted, const Objects<T>& existing,
                        const Cluster& cluster) {
  for (const auto& [name, object] : wanted) {
    if (cluster.foreign.contains({T::kind, {.name = name}})) continue;
    const auto found = value_of(existing, Key{.name = name});
    RC_ASSERT(found && found->metadata.annotations.empty() && !found->metadata.deletion_timestamp);
    if constexpr (std::same_as<T, WorkloadPriorityClass>) {
      RC_ASSERT(found->value == object.value);
    } else {
      RC_ASSERT(found->spec == object.spec);
    }
  }
  for (const auto& [key, object] : existing) RC_ASSERT(wanted.contains(key.name) || !cluster.foreign.empty());
}

TEST(SyncPlans, ConvergeFromAnyStateAndLeaveForeignObjectsAlone) {
  EXPECT_TRUE(rc::check([] {
    Cluster cluster;
    cluster.declare();
    const auto plan = cluster.converge();
    // All that can be left is a removal that waits for someone else's object.
    for (const auto& step : plan.steps)
      RC_ASSERT(!cluster.foreign.empty() && step.awaits.ends_with("to stop naming it"));
    for (const auto& obstacle : plan.obstacles)
      RC_ASSERT(!cluster.foreign.empty() && obstacle.reason == "NameTaken");
    const auto& inputs = cluster.inputs;
    const auto target = target_of(inputs.declaration()->spec, {}, {});
    expect_as_declared(target.topologies, inputs.topologies, cluster);
    expect_as_declared(target.flavors, inputs.flavors, cluster);
    expect_as_declared(target.cluster_queues, inputs.cluster_queues, cluster);
    expect_as_declared(target.priority_classes, inputs.priority_classes, cluster);
    std::set<Key> listed;
    for (const auto& [queue, homes] : target.namespaces) {
      for (const auto& home : homes) listed.insert({home, queue});
    }
    RC_ASSERT(!cluster.foreign.empty() || std::ranges::equal(listed, inputs.local_queues, {}, {},
                                                             [](const auto& each) { return each.first; }));
  }));
}

class Pools : public testing::Test {
 public:
  Objects<Node> nodes;

  void add(const std::string& name, const std::string& labels, const std::string& size,
           const std::string& more = "{}") {
    const auto body =
        yaml(fmt::format("{{metadata: {{labels: {0}}}, status: {{capacity: {1}, allocatable: {1}, conditions: "
                         "[{{type: Ready, status: 'True'}}]}}}}",
                         labels, size));
    nodes[{.name = name}] = share(make<Node>(name, merged(body, more)));
  }

  std::vector<std::string> found() const {
    std::vector<std::string> lines;
    for (const auto& pool : find_pools(nodes, {})) {
      auto& line = lines.emplace_back(pool.name);
      for (const auto& [resource, amount] : pool.quota)
        line += fmt::format(" {}={:.15g}", resource, amount.approximate());
    }
    return lines;
  }
};

TEST_F(Pools, HaveKaiwosNamesAndQuota) {
  for (const auto* name : {"amd1", "amd2"}) {
    add(name, "{amd.com/gpu.product-name: AMD_Instinct_MI300X_OAM, beta.amd.com/gpu.family.AI: '8'}",
        "{cpu: 192, memory: 1511Gi, amd.com/gpu: 8}");
  }
  add("plain", "{}", "{cpu: 16, memory: 62Gi}");
  add("uncounted", "{nvidia.com/gpu.product: Tesla-T4}", "{cpu: 1, memory: 10Gi, nvidia.com/gpu: 1}");
  EXPECT_THAT(found(), testing::ElementsAre(
                           "cpu-only-0gpu-14core-55gi cpu=14 memory=59914793779",
                           "nvidia-teslat4-1gpu-0core-9gi cpu=0.9 memory=9663676416 nvidia.com/gpu=1",
                           "amd-mi300x-8gpu-172core-1359gi amd.com/gpu=16 cpu=344 memory=2920363012914"));
}

TEST_F(Pools, CountOnlyWhatReadyNodesHaveAllocatable) {
  add("busy", "{}", "{cpu: 20, memory: 10Gi}", "status: {allocatable: {cpu: 10}}");
  add("cordoned", "{}", "{cpu: 20, memory: 10Gi}", "spec: {unschedulable: true}");
  add("down", "{}", "{cpu: 20, memory: 10Gi}", "status: {conditions: []}");
  EXPECT_THAT(found(), testing::ElementsAre("cpu-only-0gpu-18core-9gi cpu=9 memory=9663676416"));
}

TEST_F(Pools, AreNeitherSplitNorRenamedByALittleMemory) {
  add("old", "{kaiwo/nodepool: cpu-only-0gpu-9core-90gi}", "{cpu: 10, memory: 100Gi}");
  add("new", "{}", "{cpu: 10, memory: 98Gi}");
  EXPECT_THAT(found(), testing::ElementsAre(testing::StartsWith("cpu-only-0gpu-9core-90gi cpu=18")));
}

}  // namespace
}  // namespace oncue::test
