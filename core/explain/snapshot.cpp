#include "core/explain/snapshot.hpp"

#include <array>

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/workers.hpp"
#include "core/model/names.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/patches.hpp"

namespace oncue {
namespace {

void keep_known(Labels& annotations) {
  std::erase_if(annotations, [](const auto& entry) {
    return !entry.first.starts_with("kueue.x-k8s.io/") && !entry.first.starts_with("oncue/") &&
           !entry.first.starts_with("play.oncue/");
  });
}

template <class T>
Json document_of(T object) {
  auto& metadata = object.metadata;
  keep_known(metadata.annotations);
  metadata.finalizers.clear();
  std::erase_if(metadata.owner_references, [](const auto& owner) { return owner.kind != Workload::kind; });
  const Object plain = share(std::move(object));
  auto document = new_document(plain);
  if (contains(std::array{Workload::kind, Node::kind, AdmissionCheck::kind, LocalQueue::kind, Budget::kind},
               T::kind))
    document.update(encode(plain, Part::Status));
  return document;
}

Json workload_document(Workload workload, const ClusterView& view, Time now) {
  auto& metadata = workload.metadata;
  if (const auto time = view.run_time_of(workload))
    metadata.annotations[names::run_time_annotation] = fmt::format("{}ms", time->count());
  metadata.annotations[snapshot_annotation] = format_time(now);
  auto pod_sets = workload.spec.pod_sets.list();
  for (auto& pod_set : pod_sets) {
    pod_set.template_.verbatim.clear();
    keep_known(pod_set.template_.metadata.annotations);
  }
  workload.spec.pod_sets = std::move(pod_sets);
  for (auto& check : workload.status.admission_checks) {
    // It may quote a worker's address.
    if (dispatches(view, check.name)) check.message.clear();
    for (auto& update : check.pod_set_updates) keep_known(update.annotations);
  }
  auto document = document_of(workload);
  document["metadata"].update(
      {{"uid", metadata.uid}, {"creationTimestamp", format_time(metadata.creation_timestamp)}});
  return document;
}

}  // namespace

std::vector<Json> snapshot_of(const ClusterView& view, Time now) {
  std::vector<Json> documents;
  for (const auto& [subject, object] : view.surroundings) {
    // No simulation reads these, and they lead to the workers' kubeconfigs.
    if (subject.kind == MultiKueueCluster::kind || subject.kind == MultiKueueConfig::kind) continue;
    std::visit([&](const auto& typed) { documents.push_back(document_of(*typed)); }, object);
  }
  for (const auto& [key, listed] : view.workloads) {
    if (!listed.workload->status.finished())
      documents.push_back(workload_document(*listed.workload, view, now));
  }
  return documents;
}

}  // namespace oncue
