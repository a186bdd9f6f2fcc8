#pragma once

#include "messages/hub.hpp"

// Parcels as bytes.
namespace oncue {

void append_envelope(std::vector<char>& bytes, const Envelope& envelope);
/// Throws BadInput.
std::vector<Envelope> read_envelopes(const std::vector<char>& bytes);

/// Nodes must agree on this. It follows from the shape of every letter, so a change to one cannot be forgotten.
const std::string& protocol_version();

}  // namespace oncue
