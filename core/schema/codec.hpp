#pragma once

#include "core/model/cluster.hpp"
#include "core/model/cluster_settings.hpp"
#include "core/model/configuration.hpp"
#include "core/model/object.hpp"
#include "core/model/workload.hpp"
#include "core/schema/json.hpp"

namespace oncue {

/// The typed view of a document that conforms to its kind's schema.
Object decode(std::string_view kind, const Json& document);
/// Throws if the text is not JSON, or a value has the wrong form.
Object decode_text(std::string_view kind, std::string_view text);
/// Keeps the whole document, even of a kind that has a struct.
OtherObject decode_other(std::string_view kind, std::string_view text);
WorkloadStatus decode_workload_status(std::string_view text);
Configuration decode_configuration(const Json& document);
ClusterSettings decode_cluster_settings(const Json& document);
TopologyAssignment decode_assignment(const Json& document);
PodTemplateSpec decode_template(const Json& document);
/// Reads `metadata` from a document of any kind.
Metadata decode_metadata(const Json& document);

/// The whole of a job that can be dispatched: a Job that MultiKueue manages, a gated Pod, or an object of a
/// kind that has no struct. Null for any other.
Ref<OtherObject> as_other(const Object& job);

enum class Part { AllButStatus, Status, Finalizers };

/// A document with just that part of the object, and without the metadata that the server sets.
Json encode(const Object& object, Part part);
Json encode(const TopologyAssignment& assignment);
Json encode(const PodTemplateSpec& pods);

}  // namespace oncue
