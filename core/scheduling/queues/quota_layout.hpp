#pragma once

#include <algorithm>

#include "core/quota/ledger.hpp"

namespace oncue {

/// An amount for each slot of a `QuotaLayout`. They only rule workloads out, so they need not be exact:
/// rounding never puts the lesser of two amounts above the greater.
using Amounts = boost::container::small_vector<double, 4>;

/// The least that some workloads would take from each flavor, if they got that flavor. It is infinite in a
/// flavor that none of them can use.
struct LeastRequest {
  Amounts amounts;
  /// The least time, in milliseconds, for which they could be in the way of a promised workload.
  double span = 0;

  void add(const LeastRequest& other) {
    span = std::min(span, other.span);
    std::ranges::transform(amounts, other.amounts, amounts.begin(),
                           [](double left, double right) { return std::min(left, right); });
  }
};

/// The most that a workload could get.
struct Reach {
  struct Promised {
    /// In milliseconds from now.
    double window = 0;
    Amounts most;
  };

  Amounts most;
  /// Less, if it would stay for longer than one of these windows.
  boost::container::small_vector<Promised, 1> promised;
};

/// A ClusterQueue's quotas in one list: by resource group, then by flavor, then by covered resource.
struct QuotaLayout {
  struct Group {
    std::size_t flavors = 0;
    std::size_t resources = 0;
  };

  std::vector<Slot> slots;
  std::vector<Group> groups;

  bool offers_a_choice() const {
    return std::ranges::any_of(groups, [](const Group& group) { return group.flavors > 1; });
  }

  /// Whether each resource group has a flavor in which `most` is enough for `least`.
  bool covers(const Amounts& most, const LeastRequest& least) const {
    std::size_t at = 0;
    for (const auto& [flavors, resources] : groups) {
      bool found = flavors == 0;
      for (std::size_t flavor = 0; flavor < flavors; ++flavor) {
        bool enough = true;
        for (const auto end = at + resources; at < end; ++at) enough = enough && least.amounts[at] <= most[at];
        found = found || enough;
      }
      if (!found) return false;
    }
    return true;
  }

  bool covers(const Reach& reach, const LeastRequest& least) const {
    return covers(reach.most, least) && std::ranges::all_of(reach.promised, [&](const Reach::Promised& each) {
             return least.span <= each.window || covers(each.most, least);
           });
  }
};

}  // namespace oncue
