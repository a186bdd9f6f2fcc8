#include "core/validation/priority_class_rules.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/model/all_kinds.hpp"
#include "core/model/guard_rails.hpp"
#include "core/schema/json.hpp"

namespace oncue {
namespace {

/// The names, by the path of their field.
using NamedClasses = std::map<std::string, std::string>;

/// Searches the whole spec, because each kind keeps its pod templates in another place.
void find_classes(const Json& value, const std::string& path, NamedClasses& classes) {
  if (value.is_array()) {
    for (std::size_t index = 0; index < value.size(); ++index)
      find_classes(value[index], item_path(path, index), classes);
  } else if (value.is_object()) {
    for (const auto& [name, inner] : value.items()) {
      if (inner.is_structured())
        find_classes(inner, fmt::format("{}.{}", path, name), classes);
      else if ((name == "priorityClassName" || name == "priorityClass") && !text_of(inner).empty())
        classes[fmt::format("{}.{}", path, name)] = text_of(inner);
    }
  }
}

NamedClasses classes_named_by(const Json& document) {
  NamedClasses classes;
  if (const auto& name = text_of(member(at_path(document, "metadata.labels"), names::priority_class_label));
      !name.empty())
    classes[label_path(names::priority_class_label)] = name;
  if (const auto& name = text_of(at_path(document, "spec.priorityClassRef.name")); !name.empty())
    classes["spec.priorityClassRef.name"] = name;
  find_classes(member(document, "spec"), "spec", classes);
  return classes;
}

const std::string& local_queue_of(const Json& document) {
  return text_of(member(document, "kind") == Workload::kind
                     ? at_path(document, "spec.queueName")
                     : member(at_path(document, "metadata.labels"), names::queue_label));
}

/// A job's Workload and Pods repeat what the job named, and that was judged when the job was submitted.
bool is_judged(const Json& document, const ValidationContext& context) {
  if (member(document, "kind") == Workload::kind) return at_path(document, "metadata.ownerReferences").empty();
  if (member(document, "kind") == Pod::kind &&
      member(at_path(document, "metadata.labels"), names::managed).is_null())
    return false;
  return manages_namespace(context.namespace_labels, context.configuration);
}

}  // namespace

void check_priority_classes(const Json& document, const Json& before, const ValidationContext& context,
                            Findings& findings) {
  const auto& queue = local_queue_of(document);
  if (queue.empty() || !is_judged(document, context)) return;
  // One with a status comes from a snapshot.
  if (before.is_null() && !at_path(document, "status.conditions").empty()) return;
  const auto lineage = context.lineage(Key{text_of(at_path(document, "metadata.namespace")), queue});
  const auto allowed = allowed_priority_classes(lineage);
  if (allowed.empty()) return;
  const auto rule =
      fmt::format("ClusterQueue {} allows only the priority classes {} ({})", lineage.queue->metadata.name,
                  joined(allowed, ", "), names::priority_classes_annotation);
  const bool stays = local_queue_of(before) == queue;
  const auto earlier = stays ? classes_named_by(before) : NamedClasses{};
  for (const auto& [path, name] : classes_named_by(document)) {
    if (contains(allowed, name) || value_of(earlier, path) == name) continue;
    // Kubernetes gives this one to each Pod that names none.
    const auto of_pods =
        path == label_path(names::priority_class_label) ? nullptr : context.get<PriorityClass>({.name = name});
    if (!of_pods || !of_pods->global_default)
      findings.refuse(path, fmt::format("Forbidden: \"{:.80}\": {}; name one of those", name, rule));
  }
  const auto& priority = at_path(document, "spec.priority");
  if (member(document, "kind") == Workload::kind && priority > 0 &&
      at_path(document, "spec.priorityClassRef").is_null() &&
      !(stays && priority == at_path(before, "spec.priority")))
    findings.refuse("spec.priority",
                    fmt::format("Forbidden: {}; name one of those in spec.priorityClassRef", rule));
}

}  // namespace oncue
