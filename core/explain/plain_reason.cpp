#include "core/explain/plain_reason.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/explain/phrases.hpp"

namespace oncue {
namespace {

std::string first_few(std::vector<std::string> clauses) {
  constexpr std::size_t most = 3;
  if (const auto count = clauses.size(); count > most) {
    clauses.resize(most);
    clauses.push_back(fmt::format("and {} more", count - most));
  }
  return joined(clauses, "; ");
}

std::string beyond_ceiling(const std::string& flavor, const std::string& resource, Quantity requested,
                           Quantity ceiling) {
  return fmt::format("it needs {} {} in flavor {}, and its ClusterQueue can have at most {}", requested.text(),
                     resource, flavor, ceiling.text());
}

/// The resource that is the furthest from fitting says the most. Empty if none is short.
std::string lack_in(const FlavorOutlook& outlook) {
  const auto worst = std::ranges::max_element(outlook.rooms, {}, [](const ResourceFit& room) {
    return std::tuple(room.requested > room.ceiling,
                      !room.shortfall().is_zero() && contains(room.resource, '/'),
                      room.shortfall().approximate() / room.requested.approximate());
  });
  if (worst == outlook.rooms.end() || worst->shortfall().is_zero()) return {};
  if (worst->requested > worst->ceiling)
    return beyond_ceiling(outlook.flavor, worst->resource, worst->requested, worst->ceiling);
  const auto need =
      fmt::format("it needs {} {} in flavor {}", worst->requested.text(), worst->resource, outlook.flavor);
  if (worst->available < Quantity{})
    return fmt::format("{}, where {} is already {} over its limit", need, worst->bound_by.text(),
                       (-worst->available).text());
  return fmt::format("{}, and {} is free", need,
                     worst->available.is_zero() ? "none" : "only " + worst->available.text());
}

std::string lack_of_nodes(const reason::NotEnoughNodes& it, const ClusterView& view,
                          const Footprint& footprint) {
  for (const auto& needs : footprint.needs()) {
    if (const auto pod = oversized_in(view, it.flavor, needs.requests)) return describe(*pod);
  }
  if (const auto flavor = value_of(view.catalog.flavors, Key{.name = it.flavor});
      flavor && nodes_of(view, *flavor).empty())
    return fmt::format("no Node has the nodeLabels of flavor {}", it.flavor);
  const auto fitting = it.pods_that_fit.value_or(0);
  const auto pods = it.pods == 1 ? "its pod" : fmt::format("its {} pods", it.pods);
  return fmt::format(
      "the Nodes of flavor {} have {}{}{}{}", it.flavor,
      fitting == 0 ? "no room for " + pods : fmt::format("room for only {} of {}", fitting, pods),
      it.with_leader ? " with their leader" : "",
      it.slice_size > 1 ? fmt::format(" in slices of {}", it.slice_size) : "",
      it.required_level.empty() ? "" : " in one " + it.required_level);
}

std::string plain_problem(const FlavorProblem& problem, const ClusterView& view, const Footprint& footprint,
                          const std::vector<FlavorOutlook>& outlooks) {
  const auto lack_or = [&](const std::string& flavor, const std::string& otherwise) {
    const auto outlook = std::ranges::find(outlooks, flavor, &FlavorOutlook::flavor);
    const auto lack = outlook == outlooks.end() ? "" : lack_in(*outlook);
    return lack.empty() ? otherwise : lack;
  };
  return std::visit(
      Visitor{[&](const reason::QuotaInUse& it) {
                return lack_or(it.flavor, fmt::format("it needs {} more {} than is free in flavor {}",
                                                      it.missing.text(), it.resource, it.flavor));
              },
              [&](const reason::ExceedsCapacity& it) {
                return lack_or(it.flavor, beyond_ceiling(it.flavor, it.resource, it.requested, it.capacity));
              },
              [&](const reason::NotEnoughNodes& it) { return lack_of_nodes(it, view, footprint); },
              [](const reason::ResourceNotCovered& it) {
                return fmt::format("it asks for {}, of which its ClusterQueue has no quota", it.resource);
              },
              [&](const reason::AffinityMismatch& it) {
                const auto flavor = value_of(view.catalog.flavors, Key{.name = it.flavor});
                if (!flavor || !it.together_with.empty()) return describe(problem);
                std::vector<std::string> labels;
                for (const auto& [key, value] : flavor->spec.node_labels)
                  labels.push_back(fmt::format("{}={}", key, value));
                return fmt::format("its nodeSelector or affinity rules out flavor {}, whose Nodes have {}",
                                   it.flavor, listed_with_and(labels));
              },
              [&](const auto&) { return describe(problem); }},
      problem);
}

bool is_about_room(const FlavorProblem& problem) {
  return std::holds_alternative<reason::QuotaInUse>(problem) ||
         std::holds_alternative<reason::ExceedsCapacity>(problem) ||
         std::holds_alternative<reason::NotEnoughNodes>(problem) ||
         std::holds_alternative<reason::QuotaPromised>(problem) ||
         std::holds_alternative<reason::OverBudget>(problem);
}

}  // namespace

std::string in_plain_words(const PendingReason& why, const ClusterView& view, const Footprint& footprint,
                           const std::vector<FlavorOutlook>& outlooks) {
  if (std::holds_alternative<reason::NamespaceNotSelected>(why))
    return "the namespaceSelector of its ClusterQueue does not select its namespace";
  const auto* unfit = std::get_if<reason::NoFlavorFits>(&why);
  if (!unfit) return describe(why);
  std::vector<std::string> clauses;
  for (const auto& [pod_set, problems] : unfit->pod_sets) {
    // Beside a flavor that it could use, one that it does not select is no cause.
    const bool has_candidate = std::ranges::any_of(problems, is_about_room);
    for (const auto& problem : problems) {
      auto clause = plain_problem(problem, view, footprint, outlooks);
      if ((!has_candidate || is_about_room(problem)) && !contains(clauses, clause))
        clauses.push_back(std::move(clause));
    }
  }
  return clauses.empty() ? describe(why) : first_few(std::move(clauses));
}

std::string lack_of_quota(const std::vector<FlavorOutlook>& outlooks) {
  std::vector<std::string> clauses;
  for (const auto& outlook : outlooks) {
    if (auto lack = lack_in(outlook); !lack.empty()) clauses.push_back(std::move(lack));
  }
  return first_few(std::move(clauses));
}

std::string why_it_never_fits(const IdleOutlook& outlook, const ClusterView& view, const Footprint& footprint) {
  if (!outlook.never_fits) return {};
  if (!outlook.outages.empty()) return describe(outlook.outages) + ", and its pods do not tolerate that";
  return in_plain_words(*outlook.never_fits, view, footprint, {});
}

}  // namespace oncue
