#include "core/sharding/assignments_record.hpp"

#include <fmt/core.h>

namespace oncue {

constexpr auto roster_annotation = "oncue/roster";

NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RosterRecord::Holding, role, node, epoch, standbys)
NLOHMANN_DEFINE_TYPE_NON_INTRUSIVE(RosterRecord::Member, name, roles)

RosterRecord RosterRecord::of(const Roster& roster) {
  const auto& members = roster.nodes();
  RosterRecord record{members.begin()->second.name, roster.last_epoch().value_or(0)};
  for (const auto& seat : roster.seats()) {
    auto& holding = record.roles.emplace_back(Holding{seat.text()});
    const auto* tenure = roster.tenure(seat);
    if (tenure) holding = {seat.text(), members.at(tenure->node).name, tenure->epoch};
    for (const auto& [node, offer] : members) {
      if (offer.roles.contains(seat.role) && (!tenure || tenure->node != node))
        holding.standbys.push_back(offer.name);
    }
  }
  for (const auto& [node, offer] : members) {
    auto& member = record.nodes.emplace_back(Member{offer.name});
    for (const auto role : offer.roles) member.roles.emplace_back(name_of(role));
  }
  return record;
}

Epoch RosterRecord::last_epoch_in(const Json& lease) {
  const auto& transitions = at_path(lease, "spec.leaseTransitions");
  return transitions.is_number_unsigned() ? transitions.get<Epoch>() : 0;
}

RosterRecord RosterRecord::read(const Json& lease) try {
  const auto content = parse_json(text_of(member(at_path(lease, "metadata.annotations"), roster_annotation)));
  return {content.at("hub"), last_epoch_in(lease), content.at("roles"), content.at("nodes")};
} catch (const std::exception&) {
  throw BadInput(fmt::format("Lease {}: its annotation {} is not as oncue writes it; restart the hub",
                             roster_name, roster_annotation));
}

Json RosterRecord::json() const { return {{"hub", hub}, {"roles", roles}, {"nodes", nodes}}; }

Json RosterRecord::lease(const std::string& configuration) const {
  return {
      {"apiVersion", "coordination.k8s.io/v1"},
      {"kind", "Lease"},
      {"metadata",
       {{"name", roster_name},
        {"annotations", {{roster_annotation, to_text(json())}, {configuration_annotation, configuration}}}}},
      {"spec", {{"holderIdentity", hub}, {"leaseTransitions", last_epoch}}}};
}

}  // namespace oncue
