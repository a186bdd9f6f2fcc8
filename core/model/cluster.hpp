#pragma once

#include "core/model/pod.hpp"

// Built-in Kubernetes kinds, with only the fields that oncue uses.
namespace oncue {

struct Namespace {
  static constexpr std::string_view kind = "Namespace";
  Metadata metadata;
};

struct PriorityClass {
  static constexpr std::string_view kind = "PriorityClass";
  Metadata metadata;
  std::int32_t value = 0;
  bool global_default = false;
};

struct Overhead {
  Resources pod_fixed;
};

struct RuntimeScheduling {
  Labels node_selector;
  std::vector<Toleration> tolerations;
};

struct RuntimeClass {
  static constexpr std::string_view kind = "RuntimeClass";
  Metadata metadata;
  Overhead overhead;
  RuntimeScheduling scheduling;
};

struct LimitRangeItem {
  std::string type;
  Resources min;
  Resources max;
  Resources default_;
  Resources default_request;
};

struct LimitRangeSpec {
  std::vector<LimitRangeItem> limits;
};

struct LimitRange {
  static constexpr std::string_view kind = "LimitRange";
  Metadata metadata;
  LimitRangeSpec spec;
};

struct ObjectReference {
  std::string api_version;
  std::string kind;
  std::string namespace_;
  std::string name;
  std::string uid;
};

struct Event {
  static constexpr std::string_view kind = "Event";
  Metadata metadata;
  ObjectReference involved_object;
  std::string type;
  std::string reason;
  std::string message;
  std::string reporting_component;
  Time first_timestamp;
  Time last_timestamp;
  std::int32_t count = 1;
};

/// An object of a kind that has no struct here, such as a custom job. A JobKind description can say how to read
/// it.
struct OtherObject {
  static constexpr std::string_view kind{};
  Metadata metadata;
  /// Its real kind. It must come from `lasting_name`, or the view would dangle.
  std::string_view own_kind;
  /// All but its metadata, as JSON.
  std::string content;
};

}  // namespace oncue
