#pragma once

#include "core/scheduling/victims.hpp"

// What the two ways of choosing victims have in common.
namespace oncue {

Victims victims_by_priority(const Contender& contender, const Need& need);
Victims victims_by_share(const Contender& contender, const Need& need);

bool has_room(const Contender& contender, const Need& need);
bool borrows_contested(const Tree& tree, Account account, const Need& need);

/// Lowest priority first, then the one that got its quota last.
bool gives_way_sooner(const Tenant* left, const Tenant* right);

/// The tenants of `queue` that the contender's policies let it evict, in the order in which they give way.
std::vector<Tenant*> candidates_in(Queue& queue, const Contender& contender, const Need& need);

}  // namespace oncue
