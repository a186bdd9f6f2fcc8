#include "core/jobs/recorded_containers.hpp"

#include <array>

#include "core/common/digest.hpp"
#include "core/common/lookup.hpp"
#include "core/jobs/keyed_lists.hpp"
#include "core/schema/codec.hpp"

namespace oncue {
namespace {

constexpr std::array container_lists{"containers", "initContainers"};

Json containers_in(const PodTemplateSpec& pods) {
  const auto document = encode(pods);
  Json lists;
  for (const auto* list : container_lists) lists[list] = member(member(document, "spec"), list);
  return lists;
}

Json normalised(Json value) {
  normalise(value);
  return value;
}

PodTemplateSpec with_containers(const PodTemplateSpec& pods, const Json& lists) {
  auto document = encode(pods);
  document["spec"].merge_patch(lists);
  return decode_template(document);
}

bool has_same_mutable_fields(const std::vector<Container>& left, const std::vector<Container>& right) {
  const auto fields = [](const Container& each) { return std::tie(each.image, each.resources); };
  return std::ranges::equal(left, right, {}, fields, fields);
}

void copy_mutable_fields(const Json& from, Json& containers) {
  for (std::size_t index = 0; index < std::min(from.size(), containers.size()); ++index) {
    const auto& resources = member(from[index], "resources");
    containers[index].merge_patch({{"resources", {{"requests", nullptr}, {"limits", nullptr}}}});
    containers[index].merge_patch(
        {{"image", member(from[index], "image")},
         {"resources",
          {{"requests", member(resources, "requests")}, {"limits", member(resources, "limits")}}}});
  }
}

}  // namespace

std::optional<JobControllerEdit> follow_containers(const Workload& workload,
                                                   const std::vector<PodSet>& pod_sets) {
  const auto& spec = workload.spec;
  const auto verbatim = [](const PodSet& each) -> const std::string& { return each.template_.verbatim; };
  if (pod_sets.size() != spec.pod_sets.size() ||
      std::ranges::equal(spec.pod_sets, pod_sets, {}, verbatim, verbatim))
    return std::nullopt;
  auto followed = spec.pod_sets.list();
  std::string wanted;
  for (std::size_t index = 0; index < followed.size(); ++index) {
    auto& recorded = followed[index].template_;
    const auto lists = containers_in(with_unique_keys(pod_sets[index].template_));
    const auto present = normalised(lists);
    wanted += to_text(present);
    if (present != normalised(containers_in(with_unique_keys(recorded))))
      recorded = with_containers(recorded, lists);
  }
  // The Workload's definition may prune a field of the containers. The digest keeps the write from repeating.
  auto digest = shape_digest(wanted);
  if (followed == spec.pod_sets.list() ||
      digest == value_of(workload.metadata.annotations, names::containers_annotation))
    return std::nullopt;
  return Patch{workload, SetPodSets{spec.queue_name, std::move(followed), spec.maximum_execution_time_seconds,
                                    std::move(digest)}};
}

std::optional<JobControllerEdit> follow_containers(const Workload& workload, const PodSpec& pod) {
  auto pod_sets = workload.spec.pod_sets.list();
  auto& recorded = pod_sets.front().template_;
  if (has_same_mutable_fields(recorded.spec.containers, pod.containers) &&
      has_same_mutable_fields(recorded.spec.init_containers, pod.init_containers))
    return std::nullopt;
  const auto present = containers_in({.spec = pod});
  auto lists = containers_in(recorded);
  for (const auto* list : container_lists) copy_mutable_fields(present[list], lists[list]);
  recorded = with_containers(recorded, lists);
  return follow_containers(workload, pod_sets);
}

void normalise(Json& value, bool holds_amounts) {
  if (!value.is_structured()) return;
  for (auto at = value.begin(); at != value.end();) {
    const bool keyed = value.is_object();
    normalise(*at, keyed && (at.key() == "requests" || at.key() == "limits"));
    if (holds_amounts) {
      if (const auto amount = Quantity::parse(at->is_string() ? text_of(*at) : to_text(*at)))
        *at = amount->text();
    }
    const bool blank = at->empty() || *at == false || *at == 0 || (at->is_string() && text_of(*at).empty());
    at = keyed && blank ? value.erase(at) : std::next(at);
  }
}

}  // namespace oncue
