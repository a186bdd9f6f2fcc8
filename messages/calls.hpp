#pragma once

#include "messages/handle.hpp"
#include "messages/http.hpp"

// For the actors that take what the HTTPS front receives.
ONCUE_MESSAGE(Call)

namespace oncue {

inline Caller caller_of(const Handle<Call>& server) {
  return calling([server](Call call) { post(server, std::move(call)); });
}

}  // namespace oncue
