#pragma once

#include "core/model/pod.hpp"

namespace oncue {

struct CheckParameters {
  std::string api_group;
  std::string kind;
  std::string name;

  bool operator==(const CheckParameters&) const = default;
};

struct AdmissionCheckSpec {
  std::string controller_name;
  std::optional<CheckParameters> parameters;

  bool operator==(const AdmissionCheckSpec&) const = default;
};

struct AdmissionCheckStatus {
  Conditions conditions;

  bool operator==(const AdmissionCheckStatus&) const = default;
};

struct AdmissionCheck {
  static constexpr std::string_view kind = "AdmissionCheck";
  Metadata metadata;
  AdmissionCheckSpec spec;
  AdmissionCheckStatus status;
};

struct RetryStrategy {
  std::int32_t backoff_limit_count = 0;
  std::int32_t backoff_base_seconds = 0;
  std::int32_t backoff_max_seconds = 0;
};

struct SelectorFromDetail {
  std::string key;
  std::string value_from_provisioning_class_detail;
};

struct ProvisioningUpdates {
  std::vector<SelectorFromDetail> node_selector;
};

enum class MergePolicy { IdenticalPodTemplates, IdenticalWorkloadSchedulingRequirements };

struct ProvisioningConfigSpec {
  std::string provisioning_class_name;
  Labels parameters;
  std::vector<std::string> managed_resources;
  RetryStrategy retry_strategy;
  ProvisioningUpdates pod_set_updates;
  std::optional<MergePolicy> pod_set_merge_policy;
};

struct ProvisioningRequestConfig {
  static constexpr std::string_view kind = "ProvisioningRequestConfig";
  Metadata metadata;
  ProvisioningConfigSpec spec;
};

struct TemplateReference {
  std::string name;

  bool operator==(const TemplateReference&) const = default;
};

struct RequestedPods {
  TemplateReference pod_template_ref;
  std::int32_t count = 0;

  bool operator==(const RequestedPods&) const = default;
};

struct ProvisioningRequestSpec {
  std::string provisioning_class_name;
  Labels parameters;
  std::vector<RequestedPods> pod_sets;

  bool operator==(const ProvisioningRequestSpec&) const = default;
};

struct ProvisioningRequestStatus {
  Conditions conditions;
  Labels provisioning_class_details;
};

struct ProvisioningRequest {
  static constexpr std::string_view kind = "ProvisioningRequest";
  Metadata metadata;
  ProvisioningRequestSpec spec;
  ProvisioningRequestStatus status;
};

struct PodTemplate {
  static constexpr std::string_view kind = "PodTemplate";
  Metadata metadata;
  PodTemplateSpec template_;
};

}  // namespace oncue
