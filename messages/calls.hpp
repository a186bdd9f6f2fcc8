#pragma once

#include "messages/handle.hpp"
#include "messages/http.hpp"

// For the actors that handle the requests which `HttpsServer` receives.
ONCUE_MESSAGE(Call)

namespace oncue {

inline std::function<void(Call)> posting_to(const Handle<Call>& server) {
  return [server](Call call) { post(server, std::move(call)); };
}

inline Caller caller_of(const Handle<Call>& server) { return calling(posting_to(server)); }

}  // namespace oncue
