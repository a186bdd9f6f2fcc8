#include "core/model/pod.hpp"

#include <algorithm>

#include "core/common/parse_scalars.hpp"

namespace oncue {
namespace {

Resources requested(const ResourceRequirements& resources) {
  auto requests = resources.requests;
  requests.insert(resources.limits.begin(), resources.limits.end());
  // The API server rounds each container's amounts when it makes the Pod.
  for (auto& [name, amount] : requests) amount = amount.rounded_up_to(Quantity::thousandths(1));
  return requests;
}

void raise_to(Resources& peak, const Resources& amounts) {
  for (const auto& [name, amount] : amounts) peak[name] = std::max(peak[name], amount);
}

}  // namespace

bool Toleration::tolerates(const Taint& taint) const {
  if ((!effect.empty() && effect != taint.effect) || (!key.empty() && key != taint.key)) return false;
  if (operator_ != "Lt" && operator_ != "Gt") return operator_ == "Exists" || value == taint.value;
  const auto number = parse_canonical_integer(taint.value);
  const auto bound = parse_canonical_integer(value);
  return number && bound && (operator_ == "Lt" ? *number < *bound : *number > *bound);
}

const Taint* repelling_taint(const std::vector<Taint>& taints, const std::vector<Toleration>& tolerations) {
  const auto at = std::ranges::find_if(taints, [&](const Taint& taint) {
    return taint.effect != "PreferNoSchedule" &&
           std::ranges::none_of(tolerations, [&](const Toleration& each) { return each.tolerates(taint); });
  });
  return at == taints.end() ? nullptr : &*at;
}

Resources pod_requests(const PodSpec& pod) {
  Resources running;
  Resources starting;
  for (const auto& container : pod.init_containers) {
    auto needed = requested(container.resources);
    add(needed, running);
    raise_to(starting, needed);
    if (container.restart_policy == "Always") running = std::move(needed);
  }
  for (const auto& container : pod.containers) add(running, requested(container.resources));
  raise_to(running, starting);
  if (pod.resources) {
    for (const auto& [name, amount] : requested(*pod.resources)) {
      const bool shared = name == "cpu" || name == "memory";
      if (shared && !pod.resources->requests.contains(name)) {
        // A pod-level limit is the default request only if no container requests the resource.
        running.emplace(name, amount);
      } else if (shared || name.starts_with("hugepages-")) {
        running[name] = amount;
      }
    }
  }
  add(running, pod.overhead);
  return running;
}

}  // namespace oncue
