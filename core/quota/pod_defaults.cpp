#include "core/quota/pod_defaults.hpp"

#include <fmt/core.h>

#include "core/model/lookup.hpp"

namespace oncue {
namespace {

void fill(ResourceRequirements& resources, const LimitRangeItem& range) {
  resources.limits.insert(range.default_.begin(), range.default_.end());
  resources.requests.insert(range.default_request.begin(), range.default_request.end());
}

std::optional<Unmeasurable> out_of_range(const std::string& subject, const Resources& amounts,
                                         const LimitRangeItem& range) {
  for (const auto& [name, amount] : amounts) {
    const auto* most = lookup(range.max, name);
    const auto* least = lookup(range.min, name);
    const bool above = most && amount > *most;
    if (!above && !(least && amount < *least)) continue;
    return Unmeasurable{fmt::format(
        "resources didn't satisfy LimitRange constraints: {} has {} of {}, {} of {}", subject, amount.text(),
        name, above ? "above the maximum" : "below the minimum", (above ? most : least)->text())};
  }
  return std::nullopt;
}

std::optional<Unmeasurable> above_limit(const std::string& subject, const ResourceRequirements& resources) {
  for (const auto& [name, amount] : resources.requests) {
    if (const auto* limit = lookup(resources.limits, name); limit && amount > *limit) {
      return Unmeasurable{
          fmt::format("resources validation failed: {} requests {} of {}, above its limit of {}", subject,
                      amount.text(), name, limit->text())};
    }
  }
  return std::nullopt;
}

std::optional<Unmeasurable> settle(Container& container, const std::vector<const LimitRangeItem*>& ranges) {
  const auto subject = "container " + container.name;
  for (const auto* range : ranges) fill(container.resources, *range);
  for (const auto* range : ranges) {
    if (auto problem = out_of_range(subject, container.resources.requests, *range)) return problem;
    if (auto problem = out_of_range(subject, container.resources.limits, *range)) return problem;
  }
  return above_limit(subject, container.resources);
}

}  // namespace

std::optional<Unmeasurable> apply_pod_defaults(PodSpec& pod, const std::string& namespace_name,
                                               const FootprintInputs& inputs) {
  if (const auto runtime = value_of(inputs.runtime_classes, Key{.name = pod.runtime_class_name})) {
    if (pod.overhead.empty()) pod.overhead = runtime->overhead.pod_fixed;
  }
  std::vector<const LimitRangeItem*> for_containers;
  std::vector<const LimitRangeItem*> for_pods;
  for_each_in(inputs.limit_ranges, namespace_name, [&](const Key&, const Ref<LimitRange>& range) {
    for (const auto& item : range->spec.limits) {
      if (item.type == "Container") for_containers.push_back(&item);
      if (item.type == "Pod") for_pods.push_back(&item);
    }
  });
  for (auto* containers : {&pod.init_containers, &pod.containers}) {
    for (auto& container : *containers) {
      if (auto problem = settle(container, for_containers)) return problem;
    }
  }
  for (const auto* range : for_pods) {
    if (auto problem = out_of_range("the pod", pod_requests(pod), *range)) return problem;
  }
  return pod.resources ? above_limit("the pod", *pod.resources) : std::nullopt;
}

}  // namespace oncue
