#include "core/job_kinds/child_objects.hpp"

#include "core/common/lookup.hpp"
#include "core/jobs/job_facts.hpp"

namespace oncue {
namespace {

/// The Job's Workload, if the Job is ready but JobSet's controller does not count it because of failed indexes.
std::optional<Key> overlooked_under(const Ref<Job>& job) {
  if (!job || job->status.failed_indexes.empty() || job->spec.suspend || job->status.ending() ||
      !pods_are_ready(*job) || job->status.succeeded + job->status.ready >= job->spec.pod_count())
    return std::nullopt;
  const auto* name = lookup(job->spec.template_.metadata.annotations, names::workload_annotation);
  return name ? std::optional(Key{job->metadata.namespace_, *name}) : std::nullopt;
}

}  // namespace

const OwnerReference* ChildObjects::maker_of(const Ref<OtherObject>& object) const {
  const auto* owner = object ? object->metadata.controller() : nullptr;
  const auto* kind = owner ? kinds_.of_type(type_of(owner->api_version, owner->kind)) : nullptr;
  if (!kind) return nullptr;
  const bool tells = (object->own_kind == "RayCluster" && named(kind->makes, object->own_kind) != nullptr) ||
                     (kind->reader == JobKind::Reader::AppWrapper && object->own_kind == "JobSet");
  return tells ? owner : nullptr;
}

std::vector<JobKey> ChildObjects::observe(const Ref<OtherObject>& before, const Ref<OtherObject>& after) {
  std::vector<JobKey> touched;
  if (const auto* owner = maker_of(before)) {
    erase_in(made_, owner->uid, before->metadata.key());
    touched.push_back(key_of(*owner, before->metadata.namespace_));
  }
  if (const auto* owner = maker_of(after)) {
    made_[owner->uid][after->metadata.key()] = after;
    touched.push_back(key_of(*owner, after->metadata.namespace_));
  }
  return touched;
}

std::vector<Key> ChildObjects::observe(const Ref<Job>& before, const Ref<Job>& after) {
  std::vector<Key> touched;
  if (const auto workload = overlooked_under(before)) {
    erase_in(with_failed_indexes_, *workload, before->metadata.key());
    touched.push_back(*workload);
  }
  if (const auto workload = overlooked_under(after)) {
    with_failed_indexes_[*workload].insert(after->metadata.key());
    touched.push_back(*workload);
  }
  return touched;
}

std::vector<Ref<OtherObject>> ChildObjects::of(const Metadata& job) const {
  std::vector<Ref<OtherObject>> found;
  for (const auto& [key, object] : value_of(made_, job.uid)) {
    // Kubernetes does not honour an owner reference across namespaces.
    if (key.namespace_ == job.namespace_) found.push_back(object);
  }
  return found;
}

std::int64_t ChildObjects::ready_with_failed_indexes(const Workloads& workloads) const {
  std::int64_t count = 0;
  for (const auto& workload : workloads)
    count += std::ssize(value_of(with_failed_indexes_, workload->metadata.key()));
  return count;
}

}  // namespace oncue
