#pragma once

#include "messages/hub.hpp"

// Serialises envelopes for the links between processes.
namespace oncue {

void append_envelope(std::vector<char>& bytes, const Envelope& envelope);
/// Throws BadInput.
std::vector<Envelope> read_envelopes(const std::vector<char>& bytes);

/// The hub and a joining process must agree on this. It includes a digest of the layout of every `AnyMessage`,
/// so it changes by itself when a message does.
const std::string& protocol_version();

}  // namespace oncue
