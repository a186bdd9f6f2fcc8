#pragma once

#include "actors/support/environment.hpp"
#include "messages/hub.hpp"

namespace oncue {

using LinkHandle = Handle<Envelope, Frame, Wake>;

/// How many bytes a peer may leave unread before the link breaks.
inline constexpr std::uint64_t largest_link_backlog = std::uint64_t{64} << 20U;

struct LinkEnds {
  std::function<void(Frame)> to_peer;
  Outlet from_peer;
  /// Called once, with the reason. Nothing is sent or delivered after it.
  std::function<void(const std::string&)> broken;
  std::uint64_t largest_backlog = largest_link_backlog;
};

/// Starts one end of the link between the hub and a joined process. It packs envelopes into frames, and unpacks
/// the peer's. It breaks rather than buffer without limit for a peer that falls behind.
LinkHandle start_link(const Environment& environment, const LinkEnds& ends);

}  // namespace oncue
