#pragma once

#include "actors/support/environment.hpp"
#include "messages/hub.hpp"

namespace oncue {

using LinkHandle = Handle<Envelope, Frame, Wake>;

/// What the hub lets a node leave unread.
inline constexpr std::uint64_t largest_link_backlog = std::uint64_t{64} << 20U;

struct LinkEnds {
  std::function<void(Frame)> to_peer;
  Outlet from_peer;
  /// Called once, with the reason. Nothing is sent or delivered after it.
  std::function<void(const std::string&)> broken;
  std::uint64_t largest_backlog = largest_link_backlog;
};

/// One end of the link between the hub and a node. It packs the parcels that it is sent into frames, and
/// unpacks its peer's. It breaks rather than let the peer fall far behind.
LinkHandle start_link(const Environment& environment, const LinkEnds& ends);

}  // namespace oncue
