#include "core/sharding/assignments_record.hpp"

#include <fmt/core.h>

namespace oncue {

constexpr auto assignments_annotation = "oncue/roster";

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AssignmentsRecord::Holding, role, node, epoch, standbys)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(AssignmentsRecord::Member, name, roles)

AssignmentsRecord AssignmentsRecord::of(const ShardAssignments& assignments) {
  const auto& members = assignments.processes();
  AssignmentsRecord record{members.begin()->second.name, assignments.last_epoch().value_or(0)};
  for (const auto& shard : assignments.shards()) {
    auto& holding = record.roles.emplace_back(Holding{shard.text()});
    const auto* term = assignments.term(shard);
    if (term) holding = {shard.text(), members.at(term->process).name, term->epoch};
    for (const auto& [process, offer] : members) {
      if (offer.roles.contains(shard.role) && (!term || term->process != process))
        holding.standbys.push_back(offer.name);
    }
  }
  for (const auto& [process, offer] : members) {
    auto& member = record.nodes.emplace_back(Member{offer.name});
    for (const auto role : offer.roles) member.roles.emplace_back(name_of(role));
  }
  return record;
}

Epoch AssignmentsRecord::last_epoch_in(const Json& lease) {
  const auto& transitions = at_path(lease, "spec.leaseTransitions");
  return transitions.is_number_unsigned() ? transitions.get<Epoch>() : 0;
}

AssignmentsRecord AssignmentsRecord::read(const Json& lease) try {
  const auto content =
      parse_json(text_of(member(at_path(lease, "metadata.annotations"), assignments_annotation)));
  return {content.at("hub"), last_epoch_in(lease), content.at("roles"), content.at("nodes")};
} catch (const std::exception&) {
  throw BadInput(fmt::format("Lease {}: its annotation {} is not as oncue writes it; restart the hub",
                             assignments_lease_name, assignments_annotation));
}

Json AssignmentsRecord::json() const { return {{"hub", hub}, {"roles", roles}, {"nodes", nodes}}; }

Json AssignmentsRecord::lease(const std::string& configuration) const {
  return {{"apiVersion", "coordination.k8s.io/v1"},
          {"kind", "Lease"},
          {"metadata",
           {{"name", assignments_lease_name},
            {"annotations",
             {{assignments_annotation, to_text(json())}, {configuration_annotation, configuration}}}}},
          {"spec", {{"holderIdentity", hub}, {"leaseTransitions", last_epoch}}}};
}

}  // namespace oncue
