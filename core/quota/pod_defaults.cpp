#include "core/quota/pod_defaults.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

using Ranges = std::vector<const LimitRangeItem*>;
using Objection = std::optional<Unmeasurable>;

/// The API server rounds a Pod's amounts before it checks them.
Quantity as_stored(Quantity amount) { return amount.rounded_up_to(Quantity::thousandths(1)); }

Ranges ranges_of_type(std::string_view type, const std::string& namespace_name, const FootprintInputs& inputs) {
  Ranges ranges;
  for_each_in(inputs.limit_ranges, namespace_name, [&](const Key&, const Ref<LimitRange>& range) {
    for (const auto& item : range->spec.limits) {
      if (item.type == type) ranges.push_back(&item);
    }
  });
  return ranges;
}

template <class Pod, class Visit>
void for_each_container(Pod& pod, Visit visit) {
  for (auto& container : pod.init_containers) visit(container);
  for (auto& container : pod.containers) visit(container);
}

Resources containers_total(const PodSpec& pod) {
  return pod_requests({.init_containers = pod.init_containers, .containers = pod.containers});
}

Resources pod_limits(const PodSpec& pod) {
  PodSpec limited{.init_containers = pod.init_containers, .containers = pod.containers};
  for_each_container(limited, [](Container& container) { container.resources.requests.clear(); });
  if (pod.resources) limited.resources = {.requests = pod.resources->limits};
  return pod_requests(limited);
}

void cap(Resources& amounts, const Resources& most) {
  for (auto& [name, amount] : amounts) {
    if (const auto* bound = lookup(most, name)) amount = std::min(amount, *bound);
  }
}

/// Kubernetes applies several LimitRanges in no fixed order, so these are the largest that a Pod may get.
ResourceRequirements container_defaults(const Ranges& ranges) {
  ResourceRequirements defaults;
  for (const auto* range : ranges) {
    for (const auto& [name, amount] : range->default_)
      defaults.limits[name] = std::max(defaults.limits[name], amount);
    for (const auto& [name, amount] : range->default_request)
      defaults.requests[name] = std::max(defaults.requests[name], amount);
  }
  for (const auto* range : ranges) cap(defaults.limits, range->max);
  cap(defaults.requests, defaults.limits);
  return defaults;
}

/// Defaults missing requests to the limits. The API server does so as it decodes a Pod, and so before a
/// LimitRange adds any. Returns the pod-level requests, which the containers must stay within.
Resources request_the_limits(PodSpec& pod) {
  for_each_container(pod, [](Container& container) {
    container.resources.requests.insert(container.resources.limits.begin(), container.resources.limits.end());
  });
  if (!pod.resources) return {};
  auto& [requests, limits] = *pod.resources;
  auto own = pod_requests(
      {.init_containers = pod.init_containers, .containers = pod.containers, .resources = pod.resources});
  // With pod-level requests, the containers' huge pages count as a pod-level limit.
  const auto is_huge = [](const auto& entry) { return entry.first.starts_with("hugepages-"); };
  if (limits.empty() && (requests.empty() || std::ranges::none_of(own, is_huge))) return requests;
  std::erase_if(own, [&](const auto& entry) {
    const auto& name = entry.first;
    return name != "cpu" && name != "memory" && !limits.contains(name) && !requests.contains(name);
  });
  // Only requests with a pod-level limit are written back. If `pod` is a stored Pod, the others would wrongly
  // include the LimitRange defaults that its containers have by now.
  for (const auto& entry : own) {
    if (limits.contains(entry.first)) requests.insert(entry);
  }
  return own;
}

bool covers(const Toleration& own, const Toleration& added) {
  const bool names_a_value = added.operator_.empty() || added.operator_ == "Equal";
  return own == added || ((own.operator_ == "Exists" || names_a_value) &&
                          own.tolerates({added.key, added.value, added.effect}));
}

Objection apply_runtime_class(PodSpec& pod, const FootprintInputs& inputs) {
  const auto& name = pod.runtime_class_name;
  if (name.empty()) return std::nullopt;
  const auto runtime = value_of(inputs.runtime_classes, Key{.name = name});
  if (!runtime)
    return Unmeasurable{
        fmt::format("RuntimeClass {} doesn't exist; create it, or change runtimeClassName", name)};
  pod.overhead = runtime->overhead.pod_fixed;
  for (const auto& added : runtime->scheduling.tolerations) {
    if (std::ranges::none_of(pod.tolerations, [&](const Toleration& own) { return covers(own, added); }))
      pod.tolerations.push_back(added);
  }
  Objection clash;
  for (const auto& [label, value] : runtime->scheduling.node_selector) {
    if (const auto& own = pod.node_selector.emplace(label, value).first->second; own != value) {
      clash = Unmeasurable{fmt::format(
          R"(nodeSelector {} is "{}", but RuntimeClass {} needs "{}"; remove it, or change runtimeClassName)",
          label, own, name, value)};
    }
  }
  return clash;
}

Objection out_of_range(const std::string& subject, const Resources& amounts, const LimitRangeItem& range) {
  for (const auto& [name, amount] : amounts) {
    const auto* most = lookup(range.max, name);
    const auto* least = lookup(range.min, name);
    const bool above = most && amount > as_stored(*most);
    if (!above && !(least && as_stored(amount) < *least)) continue;
    return Unmeasurable{fmt::format(
        "resources didn't satisfy LimitRange constraints: {} has {} of {}, {} of {}", subject, amount.text(),
        name, above ? "above the maximum" : "below the minimum", (above ? most : least)->text())};
  }
  return std::nullopt;
}

Objection out_of_ranges(const std::string& subject, const ResourceRequirements& resources,
                        const Ranges& ranges) {
  for (const auto* range : ranges) {
    if (auto problem = out_of_range(subject, resources.requests, *range)) return problem;
    if (auto problem = out_of_range(subject, resources.limits, *range)) return problem;
  }
  return std::nullopt;
}

/// Objects if `amounts` exceed `most`. `claim` and `bound` are the message's words for the two.
Objection above(const std::string& claim, const Resources& amounts, std::string_view bound,
                const Resources& most) {
  for (const auto& [name, amount] : amounts) {
    const auto* limit = lookup(most, name);
    if (!limit || amount <= as_stored(*limit)) continue;
    return Unmeasurable{fmt::format("resources validation failed: {} {} of {}, above {} of {}", claim,
                                    amount.text(), name, bound, limit->text())};
  }
  return std::nullopt;
}

Objection check_containers(const PodSpec& pod, const Ranges& ranges) {
  Objection problem;
  for_each_container(pod, [&](const Container& container) {
    const auto subject = "container " + container.name;
    const auto& resources = container.resources;
    if (!problem) problem = out_of_ranges(subject, resources, ranges);
    if (!problem) problem = above(subject + " requests", resources.requests, "its limit", resources.limits);
  });
  return problem;
}

Objection check_whole_pod(const PodSpec& pod, const Resources& own_requests, const Ranges& ranges) {
  if (!ranges.empty()) {
    auto bare = pod;
    bare.overhead.clear();
    if (auto problem = out_of_ranges("the pod", {pod_requests(bare), pod_limits(pod)}, ranges)) return problem;
  }
  if (!pod.resources) return std::nullopt;
  const auto& limits = pod.resources->limits;
  for (const auto& container : pod.containers) {
    if (auto problem = above(fmt::format("container {} is limited to", container.name),
                             container.resources.limits, "the pod's limit", limits))
      return problem;
  }
  if (auto problem = above("the pod requests", own_requests, "its limit", limits)) return problem;
  return above("the containers request", containers_total(pod), "the pod's request", own_requests);
}

}  // namespace

std::optional<Unmeasurable> apply_pod_defaults(PodSpec& pod, const std::string& namespace_name,
                                               const FootprintInputs& inputs) {
  const auto own_requests = request_the_limits(pod);
  const auto ranges = ranges_of_type("Container", namespace_name, inputs);
  const auto defaults = container_defaults(ranges);
  for_each_container(pod, [&](Container& container) {
    container.resources.requests.insert(defaults.requests.begin(), defaults.requests.end());
    container.resources.limits.insert(defaults.limits.begin(), defaults.limits.end());
  });
  if (auto problem = apply_runtime_class(pod, inputs)) return problem;
  if (auto problem = check_containers(pod, ranges)) return problem;
  return check_whole_pod(pod, own_requests, ranges_of_type("Pod", namespace_name, inputs));
}

}  // namespace oncue
