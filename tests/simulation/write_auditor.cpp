#include "tests/simulation/write_auditor.hpp"

#include "actors/support/spawn.hpp"
#include "core/schema/patches.hpp"

namespace oncue::test {
namespace {

/// Each of `fields` is a kind followed by a JSON pointer, and covers that field and all below it.
struct FieldOwner {
  std::string name;
  std::vector<std::string> fields;
};

FieldOwner owner_of(const WorkloadControllerEdit& /*edit*/) {
  return {"workload controller",
          {"Workload/status", "Workload/spec/active", "Workload/spec/priority",
           "Workload/metadata/annotations/oncue~1shrink-to",
           "Workload/metadata/labels/kueue.x-k8s.io~1concurrent-admission-parent"}};
}

FieldOwner owner_of(const JobControllerEdit& /*edit*/) {
  return {"job controller",
          {"Workload/spec/queueName",
           "Workload/spec/podSets",
           "Workload/spec/maximumExecutionTimeSeconds",
           "Workload/spec/priorityClassRef",
           "Workload/metadata/finalizers",
           "Workload/metadata/ownerReferences",
           "Workload/metadata/labels/kueue.x-k8s.io~1job-uid",
           "Workload/metadata/annotations",
           "Pod/metadata/annotations",
           "Pod/metadata/labels",
           "Pod/spec/schedulingGates",
           "Job/metadata/annotations/oncue~1wanted-parallelism",
           "Job/spec/suspend",
           "Job/spec/parallelism",
           "Job/spec/template/metadata",
           "Job/spec/template/spec/nodeSelector",
           "Job/spec/template/spec/tolerations",
           "Job/spec/template/spec/schedulingGates",
           "Job/status/startTime",
           "Pod/metadata/finalizers",
           "Pod/status/conditions",
           "JobSet/spec/suspend",
           "JobSet/spec/replicatedJobs",
           "StatefulSet/spec/template/metadata",
           "StatefulSet/spec/template/spec/schedulingGates",
           "RayCluster/spec/suspend",
           "RayCluster/spec/headGroupSpec/template/metadata",
           "RayCluster/spec/headGroupSpec/template/spec/nodeSelector",
           "RayCluster/spec/workerGroupSpecs"}};
}

FieldOwner owner_of(const SchedulerEdit& /*edit*/) {
  return {"scheduler",
          {"ClusterQueue/status", "LocalQueue/status", "Cohort/status", "ClusterQueue/metadata/finalizers",
           "ResourceFlavor/metadata/finalizers", "Topology/metadata/finalizers",
           "AdmissionCheck/metadata/finalizers"}};
}

FieldOwner owner_of(const ProvisioningEdit& /*edit*/) {
  return {"provisioning controller", {"AdmissionCheck/status/conditions"}};
}

FieldOwner owner_of(const PodReleaserEdit& /*edit*/) {
  return {"pod releaser", {"Pod/spec/schedulingGates", "Pod/spec/nodeSelector"}};
}

FieldOwner owner_of(const SyncerEdit& /*edit*/) {
  return {"flavor syncer",
          {"KaiwoQueueConfig/status", "Node/metadata/labels", "Node/metadata/annotations", "Node/spec/taints",
           "ClusterQueue/spec", "ResourceFlavor/spec", "ResourceFlavor/metadata/annotations", "Topology/spec",
           "Topology/metadata/annotations",
           // The syncer adds the in-use finalizer together with `oncue/hold`. The scheduler removes it once
           // nothing runs there.
           "ResourceFlavor/metadata/finalizers", "Topology/metadata/finalizers"}};
}

FieldOwner owner_of(const AccountantEdit& /*edit*/) {
  return {"accountant", {"UsageRecord/spec", "Budget/status"}};
}

FieldOwner owner_of(const DispatcherEdit& /*edit*/) {
  return {"dispatcher",
          {"MultiKueueCluster/status", "AdmissionCheck/status/conditions", "Job/status", "Pod/status",
           "JobSet/status"}};
}

class WriteAuditor {
 public:
  WriteAuditor(const StoreHandle& /*self*/, const Environment& /*environment*/, StoreHandle store,
               std::shared_ptr<Database> database, std::function<void(const std::string&)> on_trespass)
      : store_(std::move(store)), database_(std::move(database)), on_trespass_(std::move(on_trespass)) {}

  void on(Subscribe subscription) { post(store_, std::move(subscription)); }
  void on(Record record) { post(store_, std::move(record)); }

  template <class Owned>
  void on(Write<Owned> write) {
    check(write.edit.edit(), owner_of(write.edit));
    post(store_, std::move(write));
  }

 private:
  void check(const Edit& edit, const FieldOwner& owner) const {
    const auto subject = subject_of(edit.object);
    const auto stored = database_->find(subject);
    if (edit.verb == Verb::Read || edit.verb == Verb::Create || edit.verb == Verb::Delete || !stored ||
        stored->metadata().resource_version != metadata_of(edit.object).resource_version)
      return;
    const auto changed = patch_for(stored->object, edit).flatten();
    for (const auto& [pointer, value] : changed.items()) {
      const auto field = std::string(subject.kind) + pointer + "/";
      const auto covers = [&](const std::string& owned) { return field.starts_with(owned + "/"); };
      if (!pointer.empty() && std::ranges::none_of(owner.fields, covers))
        on_trespass_(
            fmt::format("{}: the {} wrote {}, which is not its own", subject.text(), owner.name, pointer));
    }
  }

  StoreHandle store_;
  std::shared_ptr<Database> database_;
  std::function<void(const std::string&)> on_trespass_;
};

}  // namespace

StoreHandle start_write_auditor(const Environment& environment, const StoreHandle& store,
                                const std::shared_ptr<Database>& database,
                                const std::function<void(const std::string&)>& on_trespass) {
  return spawn<WriteAuditor, StoreHandle>(environment, store, database, on_trespass);
}

}  // namespace oncue::test
