// Reads JobKind documents.
#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/job_kinds/job_kinds.hpp"
#include "core/jobs/job_key.hpp"
#include "core/schema/conform.hpp"
#include "core/schema/yaml.hpp"

namespace oncue {
namespace {

/// Reads the fields of one JSON object in a JobKind document, and reports errors with their paths.
class Fields {
 public:
  Fields(const Json& object, std::string path, Findings& findings)
      : object_(object), path_(std::move(path)), findings_(findings) {}

  bool has(const std::string& name) const { return object_.contains(name); }
  std::string text(const std::string& name) const { return text_of(member(object_, name)); }
  bool flag(const std::string& name) const { return member(object_, name) == true; }
  void refuse(const std::string& name, std::string message) const {
    findings_.refuse(path_ + name, std::move(message));
  }
  Fields inner(const std::string& name) const { return {member(object_, name), path_ + name + ".", findings_}; }

  Expression expression(const std::string& name) const try {
    if (!has(name)) return {};
    return Expression(object_[name].is_string() ? text(name) : to_text(object_[name]));
  } catch (const BadInput& error) {
    refuse(name, error.what());
    return {};
  }

  Pointer pointer(const std::string& name) const {
    if (text(name).find_first_of(" *@'?") != std::string::npos)
      refuse(name, "must be a plain path, such as spec.workers");
    return pointer_to(text(name));
  }

  /// A value that may have expressions in it.
  Json pattern(const std::string& name) const try {
    filled_in(member(object_, name), {Json::object()});
    return member(object_, name);
  } catch (const BadInput& error) {
    refuse(name, error.what());
    return {};
  }

  template <class Read>
  auto list(const std::string& name, Read read) const {
    std::vector<decltype(read(*this))> items;
    for (const auto& item : member(object_, name))
      items.push_back(read(Fields(item, item_path(path_ + name, items.size()) + ".", findings_)));
    return items;
  }

 private:
  const Json& object_;
  std::string path_;
  Findings& findings_;
};

Kind read_resource(const Fields& fields) {
  const auto api_version = fields.text("apiVersion");
  if (group_of(api_version).empty()) fields.refuse("apiVersion", "must be like example.com/v1");
  const auto* known = find_kind(fields.text("kind"));
  if (known && (known->api_version != api_version || is_read_by_controllers(known->name)))
    fields.refuse("kind",
                  fmt::format("oncue tells kinds apart by name, and has {} already", known->resource()));
  return {.name = fields.text("kind"),
          .api_version = api_version,
          .group = std::string(group_of(api_version)),
          .version = api_version.substr(api_version.find('/') + 1),
          .plural = fields.text("plural"),
          .namespaced = !fields.flag("clusterWide")};
}

PodSetRule read_pod_set(const Fields& fields) {
  if (fields.has("name") && fields.has("nameFrom")) fields.refuse("nameFrom", "give either this or name");
  return {.name = fields.has("name") ? fields.text("name") : "main",
          .name_from = fields.expression("nameFrom"),
          .in = fields.pointer("in"),
          .when = fields.expression("when"),
          .template_ = fields.pointer("template"),
          .default_template = fields.pattern("default"),
          .count = fields.expression("count"),
          .count_in_kueue = fields.expression("countInKueue"),
          .reclaimable = fields.expression("reclaimable"),
          .pod_index_label = fields.text("podIndexLabel"),
          .index_offset = fields.expression("indexOffset"),
          .sub_group_index_label = fields.text("subGroupIndexLabel"),
          .sub_group_count = fields.expression("subGroupCount"),
          .extras = fields.list("extras",
                                [](const Fields& extra) {
                                  return Extra{extra.expression("when"), extra.pattern("container"),
                                               extra.pattern("containerInKueue"),
                                               extra.pattern("leastRequests")};
                                }),
          .fixed_size = fields.flag("fixedSize"),
          .indivisible = fields.expression("indivisible")};
}

void check_whole(const Fields& fields, const JobKind& kind) {
  if (fields.has("suspend") == fields.has("gate"))
    fields.refuse("suspend", "give either this, the path of the flag that holds the job, or gate");
  if (kind.pod_sets.empty() && kind.reader != JobKind::Reader::AppWrapper &&
      kind.reader != JobKind::Reader::SparkApplication)
    fields.refuse("podSets", "Required value: say where the pod templates are");
  if (!kind.active) fields.refuse("active", "Required value: say how to tell that it has pods");
  if (!kind.gate && !kind.ready)
    fields.refuse("ready", "Required value: say how to tell that its pods are ready");
  if (kind.gate && kind.gate->group_label.empty() != kind.gate->set_label.empty())
    fields.refuse("gate.setLabel", "goes together with groupLabel");
  const bool has_own_templates =
      kind.reader == JobKind::Reader::Plain || kind.reader == JobKind::Reader::RayService;
  if (kind.elastic && (kind.gate || !has_own_templates))
    fields.refuse("elastic", "needs a kind that has suspend, and whose pod sets are read from podSets alone");
  if (kind.managed_by && kind.gate)
    fields.refuse("managedBy", "needs a kind that has suspend; one with a gate is dispatched without it");
  if (kind.scaled_copy && !kind.elastic) fields.refuse("scaledCopy", "needs elastic: true");
  if (kind.scaled_copy && !named(kind.makes, kind.scaled_copy->kind))
    fields.refuse("scaledCopy.kind", "must be listed under makes");
}

JobKind read_kind(const Fields& fields) {
  JobKind kind{.framework = fields.text("framework"),
               .resource = read_resource(fields.inner("resource")),
               .reads = fields.list("reads", read_resource),
               .makes = fields.list("makes", read_resource),
               .suspend = fields.pointer("suspend"),
               .edit_when_idle = fields.flag("editWhenIdle"),
               .pod_sets = fields.list("podSets", read_pod_set),
               .skip = fields.expression("skip"),
               .priority_class = fields.expression("priorityClass"),
               .active = fields.expression("active"),
               .ready = fields.expression("ready"),
               .succeeded = fields.expression("succeeded"),
               .failed = fields.expression("failed"),
               .message = fields.expression("message"),
               .refusals = fields.list("refuse", [](const Fields& each) {
                 return Refusal{each.expression("when"), each.text("field"), each.text("why")};
               })};
  kind.play = fields.pattern("play");
  kind.defaults = fields.list("defaults", [](const Fields& each) {
    return FieldDefault{each.pointer("in"), each.text("field"), each.text("value"), each.flag("numbered")};
  });
  static const std::map<std::string, JobKind::Reader> readers{
      {"JobSet", JobKind::Reader::JobSet},
      {"TrainJob", JobKind::Reader::TrainJob},
      {"AppWrapper", JobKind::Reader::AppWrapper},
      {"RayService", JobKind::Reader::RayService},
      {"SparkApplication", JobKind::Reader::SparkApplication}};
  kind.reader = value_of(readers, fields.text("reader"));
  if (const auto gate = fields.inner("gate"); fields.has("gate"))
    kind.gate = {gate.flag("eachPod"), gate.expression("groups"), gate.text("groupLabel"),
                 gate.text("setLabel")};
  const auto wraps = fields.list("wraps", [](const Fields& each) {
    return std::pair(each.text("kind"), each.list("podSets", read_pod_set));
  });
  kind.wraps = {wraps.begin(), wraps.end()};
  kind.elastic = fields.flag("elastic");
  if (const auto copy = fields.inner("scaledCopy"); fields.has("scaledCopy"))
    kind.scaled_copy = {copy.expression("when"), copy.text("kind"), copy.expression("name"),
                        copy.pointer("of")};
  if (const auto managed = fields.inner("managedBy"); fields.has("managedBy"))
    kind.managed_by = {managed.pointer("field"), managed.text("controller")};
  check_whole(fields, kind);
  return kind;
}

const std::vector<Json>& built_in_documents() {
  static const auto documents = [] {
    std::vector<Json> all;
    for (const auto text : job_kind_files())
      std::ranges::move(parse_yaml(std::string(text)), std::back_inserter(all));
    return all;
  }();
  return documents;
}

void inherit(Json& document, Findings& findings) {
  const auto& like = member(document, "like");
  if (like.is_null()) return;
  const auto& models = built_in_documents();
  const auto model = std::ranges::find_if(models, [&](const Json& each) { return each["framework"] == like; });
  if (model == models.end())
    return findings.refuse("like", fmt::format("there is no built-in framework {}", to_text(like)));
  auto merged = *model;
  inherit(merged, findings);
  merged.merge_patch(document);
  document = std::move(merged);
}

}  // namespace

JobKind read_description(Json document, Findings& findings) {
  inherit(document, findings);
  conform(document, type_named("JobKind"), nullptr, findings);
  return findings.errors.empty() ? read_kind({document, "", findings}) : JobKind();
}

const std::vector<Ref<JobKind>>& built_in_job_kinds() {
  static const auto kinds = [] {
    std::vector<Ref<JobKind>> all;
    for (const auto& document : built_in_documents()) {
      Findings findings;
      all.push_back(share(read_description(document, findings)));
      findings.refuse_unknown_fields();
      if (!findings.errors.empty())
        throw std::logic_error(fmt::format("{}: {}: {}", text_of(document["framework"]),
                                           findings.errors[0].field, findings.errors[0].message));
    }
    return all;
  }();
  return kinds;
}

}  // namespace oncue
