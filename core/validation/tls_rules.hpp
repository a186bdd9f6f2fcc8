#pragma once

#include "core/model/tls_settings.hpp"
#include "core/schema/findings.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// Reads a Configuration's `tls`, which conforms to its schema. `own_certificate` means that oncue issues the
/// servers' certificate itself.
TlsSettings read_tls_settings(const Json& tls, bool own_certificate, Findings& findings);

}  // namespace oncue
