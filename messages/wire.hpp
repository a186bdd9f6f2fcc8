#pragma once

#include "messages/hub.hpp"

// Parcels as bytes.
namespace oncue {

void append_parcel(std::vector<char>& bytes, const Parcel& parcel);
/// Throws BadInput.
std::vector<Parcel> read_parcels(const std::vector<char>& bytes);

/// Nodes must agree on this. It follows from the shape of every letter, so a change to one cannot be forgotten.
const std::string& protocol_version();

}  // namespace oncue
