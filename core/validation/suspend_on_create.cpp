#include "core/validation/suspend_on_create.hpp"

#include "core/common/lookup.hpp"
#include "core/job_kinds/pod_set_sites.hpp"
#include "core/job_kinds/pod_shape.hpp"
#include "core/job_kinds/ray_service.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/jobs/job_key.hpp"
#include "core/model/multikueue.hpp"
#include "core/schema/codec.hpp"
#include "core/validation/time_limit_rules.hpp"

namespace oncue {
namespace {

const Json& annotation_of(const Json& object, const char* name) {
  return member(at_path(object, "metadata.annotations"), name);
}

/// Decides from the child alone, because the webhook may not have seen the parent yet. `admitted` means that
/// the child has a mark of admission, as all that an admitted job creates does.
bool has_managed_parent(const Metadata& child, bool is_pod, bool admitted, const ValidationContext& context) {
  const auto* owner = child.controller();
  if (!owner) return false;
  const auto type = type_of(owner->api_version, owner->kind);
  if (context.kinds->is_external(type)) return true;
  if (is_pod && admitted && context.kinds->may_own_pods(type)) return true;
  const bool managed_kind = context.kinds->of_type(type) != nullptr ||
                            (is_pod && type == job_type && is_enabled(job_framework, context.configuration));
  return managed_kind && (admitted || queue_name(child).empty());
}

/// Adds the default queue label, and returns whether the object must wait. `templates` are its pod templates.
bool enqueue(Json& document, const std::vector<const Json*>& templates, const ValidationContext& context) {
  if (!manages_namespace(context.namespace_labels, context.configuration)) return false;
  auto metadata = decode_metadata(document);
  const bool admitted = std::ranges::any_of(templates, [](const Json* pods) {
    return !annotation_of(*pods, names::workload_annotation).is_null() ||
           at_path(*pods, "metadata.labels").contains(names::pod_set_label);
  });
  if (has_managed_parent(metadata, document["kind"] == pod_type, admitted, context)) return false;
  if (context.has_default_queue && metadata.labels.emplace(names::queue_label, "default").second)
    document["metadata"]["labels"][names::queue_label] = "default";
  // The object may belong to an admitted job through an intermediate kind that is not enabled. It keeps its
  // queue label, so that the job controller follows its owners, and stops it unless they lead to such a job.
  const auto* owner = metadata.controller();
  if (admitted && owner && context.kinds->is_made_by_jobs(type_of(owner->api_version, owner->kind)))
    return false;
  return is_queued(metadata, context.configuration);
}

void add_once(Json& list, const Json& item) {
  if (!contains(list, item)) list.push_back(item);
}

void gate_pod(Json& pod, const ValidationContext& context) {
  if (is_system_namespace(context.namespace_labels, context.configuration)) return;
  auto& metadata = pod["metadata"];
  if (annotation_of(pod, names::parent_annotation).is_null()) {
    if (!is_enabled(pod_framework, context.configuration) || !enqueue(pod, {&pod}, context)) return;
    metadata["labels"][names::managed] = "true";
    add_once(metadata["finalizers"], names::managed);
    give_default_time_limit(pod, {}, context);
  }
  for (const auto* gate : {names::admission_gate, names::topology_gate})
    add_once(pod["spec"]["schedulingGates"], Json{{"name", gate}});
  metadata["annotations"].emplace(names::role_annotation, role_hash_of(pod["spec"]));
  const auto index =
      member(member(metadata, "labels"), text_of(annotation_of(pod, names::group_index_source_annotation)));
  if (!index.is_null()) metadata["labels"][names::group_index_label] = index;
}

void copy_queue_labels(Json& pods, const Json& job) {
  const auto labels = at_path(job, "metadata.labels");
  for (const auto* label : {names::queue_label, names::priority_class_label}) {
    if (labels.contains(label)) pods["metadata"]["labels"][label] = labels[label];
  }
}

/// Adds the same to the template as Kueue does. With more, taking over from Kueue would start a rollout, and
/// with less, going back would.
void mark_pods(Json& document, const PodSetSite& site, const JobKind& kind, const Json& before) {
  auto& pods = document[site.place];
  auto& annotations = pods["metadata"]["annotations"];
  annotations[names::parent_annotation] = kind.framework;
  if (!kind.is_set()) {
    pods["metadata"]["labels"][names::managed] = "true";
    return copy_queue_labels(pods, document);
  }
  // Only a set of several groups has these marks. Adding them to an existing one would start a rollout.
  const auto had = [&](const char* name) {
    return before.is_null() || !annotation_of(at_pointer(before, site.place), name).is_null();
  };
  if (kind.gate->group_label.empty() || !had(names::serving_annotation)) return;
  annotations[names::serving_annotation] = "true";
  if (site.index_offset != 0 && had(names::index_offset_annotation) &&
      !annotations.contains(names::pod_set_group_annotation))
    annotations[names::index_offset_annotation] = std::to_string(site.index_offset);
  if (before.is_null() ||
      at_path(at_pointer(before, site.place), "metadata.labels").contains(names::queue_label))
    copy_queue_labels(pods, document);
}

/// Turns `cpu: 0.5` into a string. A CRD refuses the number, but manifests have it, because Kueue's webhooks
/// convert it too.
void spell_fractions(Json& pods) {
  if (!pods.is_structured()) return;
  for (const auto& [name, value] : pods.items()) {
    if (name != "requests" && name != "limits") {
      spell_fractions(value);
      continue;
    }
    for (auto& each : value) {
      if (const auto amount = each.is_number_float() ? Quantity::parse(to_text(each)) : std::nullopt)
        each = amount->text();
    }
  }
}

/// In a queue with a MultiKueue check, tells the kind's own controller to leave the job alone.
void hand_to_dispatcher(Json& job, const ManagedBy& rule, const ValidationContext& context) {
  const auto& present = text_of(at_pointer(job, rule.field));
  if (!context.configuration.multi_kueue.enabled || (!present.empty() && present != rule.controller)) return;
  const auto metadata = decode_metadata(job);
  const auto local = context.get<LocalQueue>({metadata.namespace_, queue_name(metadata)});
  const auto queue = local ? context.get<ClusterQueue>({.name = local->spec.cluster_queue}) : nullptr;
  if (!queue) return;
  for (const auto& each : queue->spec.admission_checks_strategy.admission_checks) {
    const auto check = context.get<AdmissionCheck>({.name = each.name});
    if (check && is_multikueue_check(*check)) job[rule.field] = names::multikueue_controller;
  }
}

/// A service gets no default time limit.
bool runs_to_an_end(const JobKind& kind) { return !kind.gate && kind.reader != JobKind::Reader::RayService; }

void hold_described(Json& document, const Json& before, const JobKind& kind, const ValidationContext& context) {
  const auto sites = find_sites(kind.pod_sets, document);
  if (is_part_of_another(kind, sites)) return;
  std::vector<const Json*> templates;
  for (const auto& site : sites) {
    templates.push_back(&site.pods);
    if (at_pointer(document, site.place).is_object()) spell_fractions(document[site.place]);
  }
  if (kind.reader == JobKind::Reader::SparkApplication) spell_fractions(document["spec"]);
  if (kind.skip.holds({document}) || !enqueue(document, templates, context)) return;
  if (kind.reader == JobKind::Reader::TrainJob) own_patches(document);
  if (!kind.gate) document[kind.suspend] = true;
  if (kind.managed_by) hand_to_dispatcher(document, *kind.managed_by, context);
  if (runs_to_an_end(kind)) give_default_time_limit(document, before, context);
  for (const auto& site : sites) {
    if (kind.gate && site.pods.is_object()) mark_pods(document, site, kind, before);
  }
}

bool is_in_a_queue(const Json& document, const ValidationContext& context) {
  return manages_namespace(context.namespace_labels, context.configuration) &&
         is_queued(decode_metadata(document), context.configuration);
}

void hold_job(Json& job, const Json& before, const ValidationContext& context) {
  if (before.is_null()) {
    if (!enqueue(job, {&at_path(job, "spec.template")}, context)) return;
    job["spec"]["suspend"] = true;
    hand_to_dispatcher(job, {pointer_to("spec.managedBy"), "kubernetes.io/job-controller"}, context);
  } else if (at_path(before, "spec.suspend") != true || at_path(job, "spec.suspend") != true ||
             !is_in_a_queue(job, context)) {
    return;
  }
  give_default_time_limit(job, before, context);
}

const JobKind* kind_of_document(const Json& document, const JobKinds& kinds) {
  return kinds.of_type(type_of(text_of(member(document, "apiVersion")), text_of(member(document, "kind"))));
}

void fill_default(Json& object, const FieldDefault& rule, std::size_t index) {
  if (object.is_object() && text_of(member(object, rule.field)).empty())
    object[rule.field] = rule.numbered ? rule.value + std::to_string(index) : rule.value;
}

}  // namespace

void fill_kind_defaults(Json& document, const ValidationContext& context) {
  const auto* kind = context.kinds ? kind_of_document(document, *context.kinds) : nullptr;
  if (!kind) return;
  for (const auto& rule : kind->defaults) {
    if (!at_pointer(document, rule.in).is_structured()) continue;
    auto& part = document[rule.in];
    fill_default(part, rule, 0);
    for (std::size_t index = 0; part.is_array() && index < part.size(); ++index)
      fill_default(part[index], rule, index);
  }
}

void hold_for_admission(Json& document, const Json& before, const ValidationContext& context) {
  // A change to an object that is being deleted could get the removal of its finalizers refused.
  if (!context.kinds || !at_path(before, "metadata.deletionTimestamp").is_null()) return;
  const bool is_new = before.is_null();
  const auto type = type_of(text_of(member(document, "apiVersion")), text_of(member(document, "kind")));
  if (const auto* kind = context.kinds->of_type(type)) {
    if (is_new || kind->gate) hold_described(document, before, *kind, context);
    if (kind->reader == JobKind::Reader::RayService && is_in_a_queue(document, context))
      take_over_upgrades(document);
    if (!is_new && runs_to_an_end(*kind) && at_pointer(before, kind->suspend) == true &&
        is_in_a_queue(document, context))
      give_default_time_limit(document, before, context);
  } else if (is_new && type == pod_type) {
    if (context.kinds->gates_pods()) gate_pod(document, context);
  } else if (type == job_type && is_enabled(job_framework, context.configuration)) {
    hold_job(document, before, context);
  } else if (is_new && member(document, "kind") == Workload::kind) {
    give_workload_default_time_limit(document, context);
  }
}

}  // namespace oncue
