#include "actors/api_server/status_writes.hpp"

#include <fmt/core.h>

#include "core/schema/codec.hpp"
#include "core/schema/conform.hpp"
#include "core/schema/json_text.hpp"
#include "core/schema/patches.hpp"
#include "core/validation/rules.hpp"

namespace oncue {

Ref<Stored> with_status(const Stored& stored, const Object& wanted, Version version) {
  const std::string_view text = stored.text;
  const auto before = Change{stored.object}.as<Workload>();
  if (!before || text.find(R"("subresource":"status")") != std::string_view::npos) return nullptr;
  const auto old_text = slice_at(text, "/status");
  const auto old_status = old_text.empty() ? Json::object() : parse_stored(old_text);
  const auto patch = patch_for(stored.object, {Verb::SetStatus, wanted});
  if (!member(patch, "status").is_object()) return nullptr;
  auto status = old_status;
  status.merge_patch(patch["status"]);
  Findings findings;
  conform(status, *stored.kind->type->field("status")->type, old_status, findings);
  if (!findings.errors.empty() || status == old_status) return nullptr;
  const auto status_text = to_text(status);
  Workload after{before->metadata, before->spec, decode_workload_status(status_text)};
  check_rules(after, before.get(), findings);
  if (!findings.errors.empty()) return nullptr;
  after.metadata.resource_version = version;

  // Members are printed in the order of their names, so the status comes last.
  const auto old_version = slice_at(text, "/metadata/resourceVersion");
  const auto* end = old_text.empty() ? text.end() - 1 : old_text.begin();
  return share(Stored{stored.kind, share(std::move(after)),
                      fmt::format(R"({}"{}"{}{}{}}})", std::string_view(text.begin(), old_version.begin()),
                                  version_text(version), std::string_view(old_version.end(), end),
                                  old_text.empty() ? R"(,"status":)" : "", status_text)});
}

}  // namespace oncue
