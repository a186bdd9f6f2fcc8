#include "actors/runtime/plane.hpp"

namespace oncue {

Plane::Plane(const Environment& environment, const StoreHandle& store, const RosterHome& roster_home,
             const PlaneSettings& settings)
    : keeper_(start_roster_keeper(environment, roster_home)),
      hub_(start_hub(environment, store, *keeper_, settings.split, settings.on_vacancies)) {
  const auto to_hub = [hub = *hub_](Parcel parcel) { post(hub, FromNode{home_node, std::move(parcel)}); };
  crew_ = std::make_shared<Crew>(environment, to_hub);
  post(*hub_, Connect{home_node, [crew = crew_](Parcel parcel) { crew->take(std::move(parcel)); }});
  to_hub({.letter = settings.home});
}

Plane::~Plane() { crew_->disband(); }

void Plane::crash(const Roles& roles) {
  for (const auto role : roles) crew_->crash(role);
}

}  // namespace oncue
