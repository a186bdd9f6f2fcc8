#pragma once

#include "messages/handle.hpp"
#include "messages/http.hpp"

// For the actors that take what the HTTPS front receives.
ONCUE_MESSAGE(Call)
