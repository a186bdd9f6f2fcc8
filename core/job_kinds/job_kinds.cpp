#include "core/job_kinds/job_kinds.hpp"

#include <boost/algorithm/string/case_conv.hpp>

#include "core/common/lookup.hpp"
#include "core/jobs/job_facts.hpp"
#include "core/jobs/job_key.hpp"

namespace oncue {
namespace {

template <class Test>
const JobKind* first_of(const std::vector<Ref<JobKind>>& kinds, Test test) {
  const auto at = std::ranges::find_if(kinds, [&](const Ref<JobKind>& kind) { return test(*kind); });
  return at == kinds.end() ? nullptr : at->get();
}

/// From Kind.version.group. The plural is guessed as client-go guesses it.
Kind kind_named_by(const std::string& framework) {
  const auto version = framework.find('.') + 1;
  const auto group = framework.find('.', version) + 1;
  Kind kind{.name = framework.substr(0, version - 1),
            .group = framework.substr(group),
            .version = framework.substr(version, group - version - 1),
            .namespaced = true};
  kind.api_version = kind.group + "/" + kind.version;
  kind.plural = boost::to_lower_copy(kind.name);
  if (kind.plural.ends_with('y')) kind.plural.back() = 'i';
  kind.plural += kind.name.ends_with('y') || kind.name.ends_with('s') ? "es" : "s";
  return kind;
}

}  // namespace

Pointer pointer_to(std::string_view path) {
  Pointer pointer;
  while (!path.empty()) {
    const auto step = path.substr(0, path.find_first_of(".[]"));
    if (!step.empty()) pointer.push_back(std::string(step));
    path.remove_prefix(std::min(step.size() + 1, path.size()));
  }
  return pointer;
}

const Json& at_pointer(const Json& document, const Pointer& pointer) {
  // NOLINTNEXTLINE(bugprone-return-const-ref-from-parameter): every result lies within the document.
  if (pointer.empty()) return document;
  const auto& parent = at_pointer(document, pointer.parent_pointer());
  const auto index = parent.is_array() ? parse_integer<std::size_t>(pointer.back()) : std::nullopt;
  return index && *index < parent.size() ? parent[*index] : member(parent, pointer.back());
}

std::string JobKind::type() const { return type_of(resource.api_version, resource.name); }

JobKinds::JobKinds(const Configuration& configuration) : gates_pods_(is_enabled(pod_framework, configuration)) {
  const auto& integrations = configuration.integrations;
  for (const auto& text : integrations.descriptions) {
    Findings none;
    kinds_.push_back(share(read_description(parse_json(text), none)));
  }
  for (const auto& framework : integrations.frameworks) {
    if (framework == job_framework || of_framework(framework)) continue;
    for (const auto& kind : built_in_job_kinds()) {
      if (kind->framework != framework) continue;
      // A user's own description of a SparkApplication may have any name as a framework.
      const bool is_spark = kind->reader == JobKind::Reader::SparkApplication;
      if (!is_spark || (configuration.features.spark && !of_type(kind->type()))) kinds_.push_back(kind);
    }
  }
  for (const auto& kind : kinds_) gates_pods_ = gates_pods_ || kind->gate;
  // Each is written Kind.version.group.
  for (auto name : integrations.external_frameworks) {
    const auto version = name.find('.');
    if (version != std::string::npos)
      external_types_.push_back(name.erase(version, name.find('.', version + 1) - version));
  }
  for (const auto& [name] : configuration.multi_kueue.external_frameworks)
    only_dispatched_.push_back(kind_named_by(name));
  makes_anything_ =
      !external_types_.empty() ||
      first_of(kinds_, [](const JobKind& each) {
        const bool built_in =
            first_of(built_in_job_kinds(), [&](const JobKind& own) { return &own == &each; }) != nullptr;
        return each.reader == JobKind::Reader::AppWrapper || (!built_in && !each.gate);
      }) != nullptr;
}

const JobKind* JobKinds::named(std::string_view kind) const {
  return first_of(kinds_, [&](const JobKind& each) { return each.resource.name == kind; });
}

const JobKind* JobKinds::of_type(const std::string& type) const {
  return first_of(
      kinds_, [&](const JobKind& each) { return type.starts_with(each.resource.name) && each.type() == type; });
}

const JobKind* JobKinds::of_framework(const std::string& framework) const {
  return first_of(kinds_, [&](const JobKind& each) { return each.framework == framework; });
}

bool JobKinds::is_external(const std::string& type) const { return contains(external_types_, type); }

bool JobKinds::is_made_by_jobs(const std::string& type) const {
  return std::ranges::any_of(kinds_, [&](const Ref<JobKind>& kind) {
    return std::ranges::any_of(kind->makes,
                               [&](const Kind& made) { return type_of(made.api_version, made.name) == type; });
  });
}

bool JobKinds::may_own_pods(const std::string& type) const {
  const auto is_suspendable = [](const Ref<JobKind>& kind) { return !kind->gate; };
  // Spark's driver Pod owns the executors.
  const auto is_spark = [](const Ref<JobKind>& kind) {
    return kind->reader == JobKind::Reader::SparkApplication;
  };
  return makes_anything_ || of_type(type) != nullptr || is_made_by_jobs(type) ||
         (type == job_type && std::ranges::any_of(kinds_, is_suspendable)) ||
         (type == pod_type && std::ranges::any_of(kinds_, is_spark));
}

std::vector<const Kind*> JobKinds::watched() const {
  std::vector<const Kind*> resources;
  const auto watch = [&](const Kind& kind) {
    if (std::ranges::count(resources, kind.name, &Kind::name) == 0) resources.push_back(&kind);
  };
  for (const auto& kind : kinds_) {
    if (kind->is_watched()) watch(kind->resource);
  }
  for (const auto& kind : kinds_) {
    std::ranges::for_each(kind->reads, watch);
    std::ranges::for_each(kind->makes, watch);
  }
  std::ranges::for_each(only_dispatched_, watch);
  return resources;
}

}  // namespace oncue
