#pragma once

#include "core/quota/catalog.hpp"

namespace oncue {

/// One row of the overview: a ClusterQueue, or a cohort with the totals of its subtree, from the stored
/// statuses.
struct OverviewRow {
  struct Amounts {
    Quantity quota;
    Quantity reserved;

    Quantity borrowed() const { return excess(reserved, quota); }
  };

  Subject subject;
  /// Empty at the root.
  std::string parent;
  std::string root;
  int depth = 0;
  /// Why it admits nothing, if so.
  std::string closed;
  std::int64_t pending = 0;
  std::int64_t reserving = 0;
  std::int64_t admitted = 0;
  /// By flavor and resource.
  std::map<std::pair<std::string, std::string>, Amounts> amounts;
};

/// All cohort trees, with each cohort just before its descendants.
std::vector<OverviewRow> overview_of(const Catalog& catalog);

}  // namespace oncue
