#include "core/job_kinds/described_job.hpp"

#include <fmt/core.h>

#include "core/common/lookup.hpp"
#include "core/job_kinds/spark_application.hpp"
#include "core/jobs/injection.hpp"
#include "core/schema/codec.hpp"
#include "core/schema/conform.hpp"
#include "core/schema/formats.hpp"
#include "core/topology/annotations.hpp"

namespace oncue {
namespace {

constexpr std::int32_t most_groups = 1'000'000;

Json document_of(const Ref<OtherObject>& object) {
  auto document = parse_stored(object->content);
  document["metadata"] = encode(share(Namespace{object->metadata}), Part::AllButStatus)["metadata"];
  return document;
}

}  // namespace

std::string path_text(const Pointer& pointer) {
  if (pointer.empty()) return {};
  const auto parent = path_text(pointer.parent_pointer());
  if (parse_integer(pointer.back())) return entry_path(parent, pointer.back());
  return parent.empty() ? pointer.back() : parent + "." + pointer.back();
}

DescribedJob::DescribedJob(const JobKind& kind, Ref<OtherObject> object, const OtherObjects& others)
    : kind_(kind), object_(std::move(object)), document_(document_of(object_)) {
  try {
    read_pod_sets(others);
  } catch (const Json::exception& error) {
    problems_.push_back({"spec", fmt::format("Invalid value: it has the wrong shape ({})", error.what())});
  }
  if (!problems_.empty()) pod_sets_.clear();
}

void DescribedJob::read_pod_sets(const OtherObjects& others) {
  Json content;
  if (kind_.reader == JobKind::Reader::TrainJob) {
    const auto subject = runtime_of(document_);
    const auto runtime = value_of(others, subject);
    if (!runtime) return (void)missing_.emplace(subject);
    content = parse_stored(runtime->content);
    auto jobs = replicated_jobs(document_, content, Reading::Own);
    document_["spec"]["failurePolicy"] = at_path(content, "spec.template.spec.failurePolicy");
    document_["spec"]["replicatedJobs"] = std::move(jobs);
  }
  if (const bool trains = kind_.reader == JobKind::Reader::TrainJob;
      trains || kind_.reader == JobKind::Reader::JobSet) {
    stages_ = stages_of(at_path(document_, "spec.replicatedJobs"),
                        at_path(document_, trains ? "status.jobsStatus" : "status.replicatedJobsStatus"));
    document_["startedJobs"] = stages_.started;
  }
  sites_ = kind_.reader == JobKind::Reader::AppWrapper ? find_wrapped_sites(kind_, document_)
                                                       : find_sites(kind_.pod_sets, document_);
  if (kind_.reader == JobKind::Reader::SparkApplication) sites_ = read_spark_application(document_, problems_);
  if (sites_.empty() || sites_.size() > most_pod_sets) {
    problems_.push_back({"spec", fmt::format("Invalid value: it has {} pod sets, and must have from 1 to {}",
                                             sites_.size(), most_pod_sets)});
  }
  read_scaled_copy(others);
  for (const auto& site : sites_) read_pod_set(site);
  if (problems_.empty()) read_as_kueue(sites_in_kueue(content));
}

void DescribedJob::read_scaled_copy(const OtherObjects& others) {
  const auto& rule = kind_.scaled_copy;
  const auto& metadata = object_->metadata;
  // A job that is resumed gets a new copy, of its own size.
  if (!rule || !is_elastic(metadata) || !rule->when.holds({document_}) ||
      at_pointer(document_, kind_.suspend) == true)
    return;
  const auto copy = value_of(others, Subject{rule->kind, {metadata.namespace_, rule->name.text({document_})}});
  if (!copy || copy->metadata.deletion_timestamp) return;
  auto scaled = document_;
  scaled[rule->of] = member(parse_stored(copy->content), "spec");
  for (const auto& site : find_sites(kind_.pod_sets, scaled)) {
    if (auto* own = named(sites_, site.name)) own->count = std::max(site.count, 0);
  }
  scaled_copy_generation_ = copy->metadata.generation;
}

std::vector<PodSetSite> DescribedJob::sites_in_kueue(const Json& runtime) const {
  if (kind_.reader == JobKind::Reader::SparkApplication) return spark_sites_in_kueue(document_);
  if (kind_.reader == JobKind::Reader::AppWrapper) {
    auto sites = sites_;
    for (auto& site : sites) site.pods = wrapped_in_kueue(site.pods);
    return sites;
  }
  if (kind_.reader == JobKind::Reader::TrainJob) {
    auto document = document_;
    document["spec"]["replicatedJobs"] = replicated_jobs(document_, runtime, Reading::Kueue);
    return find_sites(kind_.pod_sets, document, Reading::Kueue);
  }
  const auto may_differ = [](const PodSetRule& rule) { return rule.count_in_kueue || !rule.extras.empty(); };
  if (std::ranges::none_of(kind_.pod_sets, may_differ)) return {};
  return find_sites(kind_.pod_sets, document_, Reading::Kueue);
}

void DescribedJob::read_as_kueue(std::vector<PodSetSite> sites) {
  if (sites.size() != sites_.size()) return;
  auto pod_sets = pod_sets_;
  for (std::size_t index = 0; index < sites.size(); ++index) {
    auto& site = sites[index];
    pod_sets[index].count = site.count;
    if (site.pods == sites_[index].pods) continue;
    Findings findings;
    conform(site.pods, type_named("PodTemplateSpec"), nullptr, findings);
    if (!findings.errors.empty()) return;
    auto& pods = pod_sets[index].template_ = decode_template(site.pods);
    if (kind_.reader == JobKind::Reader::AppWrapper) add_wrapped(pods, site, document_);
  }
  if (pod_sets != pod_sets_) pod_sets_in_kueue_ = std::move(pod_sets);
}

void DescribedJob::read_pod_set(const PodSetSite& site) {
  const auto path = path_text(site.place);
  const auto refuse = [&](std::string message) { problems_.push_back({path, std::move(message)}); };
  if (!site.pods.is_object() || !site.pods.contains("spec")) return refuse("Required value: a pod template");
  if (const auto problem = format_problem("label", site.name))
    refuse(fmt::format("Invalid value: \"{}\": the name of its pod set {}", site.name, *problem));
  if (named(pod_sets_, site.name))
    refuse(fmt::format("Duplicate value: two pod sets are named \"{}\"; rename one", site.name));
  if (site.count < 0) refuse("Invalid value: its number of pods must not be below 0");
  auto pods = site.pods;
  Findings findings;
  conform(pods, type_named("PodTemplateSpec"), nullptr, findings);
  for (auto& [field, message] : findings.errors)
    problems_.push_back({fmt::format("{}.{}", path, field), std::move(message)});
  if (!findings.errors.empty()) return;
  auto typed = decode_template(pods);
  if (kind_.reader == JobKind::Reader::AppWrapper) add_wrapped(typed, site, document_);
  auto topology = topology_request(typed.metadata.annotations, site.ranking);
  pod_sets_.push_back({site.name, site.count, std::nullopt, std::move(typed), std::move(topology)});
}

SetOutline DescribedJob::outline(const Configuration& configuration) const {
  const Scope scope{document_};
  SetOutline outline{{.api_version = kind_.resource.api_version,
                      .object = object_,
                      .pod_sets = pod_sets_,
                      .pod_sets_in_kueue = pod_sets_in_kueue_,
                      .priority_class = kind_.priority_class.text(scope),
                      .queued = is_queued(object_->metadata, configuration) && !kind_.skip.holds(scope) &&
                                !is_part_of_another(kind_, sites_),
                      .suspended = !kind_.gate && at_pointer(document_, kind_.suspend) == true,
                      .active = kind_.active.holds(scope),
                      .ready = kind_.ready.holds(scope),
                      .edit_when_idle = kind_.edit_when_idle,
                      .elastic = kind_.elastic && is_elastic(object_->metadata),
                      .dispatched = kind_.managed_by && at_pointer(document_, kind_.managed_by->field) ==
                                                            names::multikueue_controller,
                      .scaled_copy_generation = scaled_copy_generation_}};
  for (const auto& site : sites_) {
    if (site.fixed_size) outline.fixed_size.push_back(site.name);
    if (site.indivisible) outline.indivisible.push_back(site.name);
    outline.reclaimable.push_back({site.name, site.reclaimable});
    outline.index_offsets[site.name] = site.index_offset;
  }
  if (const bool failed = kind_.failed.holds(scope); failed || kind_.succeeded.holds(scope))
    outline.ending = {true, failed ? "Failed" : "Succeeded", kind_.message.text(scope)};
  if (missing_) outline.obstacle = lacking(missing_->kind, missing_->key.name).notice;
  if (!problems_.empty())
    outline.obstacle = {"ErrWorkloadCompose", problems_.front().field + ": " + problems_.front().message, true};
  outline.revised = [job = *this](bool suspend, const std::vector<PodSet>& wanted) -> JobControllerEdit {
    return Update<OtherObject>{job.revised(suspend, wanted)};
  };
  if (!kind_.gate) return outline;
  outline.groups = kind_.gate->groups ? kind_.gate->groups.number(scope) : 1;
  // Checked here because a write to the scale subresource bypasses the webhook.
  if (outline.groups > most_groups)
    outline.obstacle = {"ErrWorkloadCompose", fmt::format("It may have at most {} groups", most_groups), true};
  outline.group_label = kind_.gate->group_label;
  if (std::ranges::all_of(pod_sets_, [](const PodSet& each) { return each.count == 0; })) outline.groups = 0;
  return outline;
}

OtherObject DescribedJob::revised(bool suspend, const std::vector<PodSet>& wanted) const {
  auto content = parse_stored(object_->content);
  content[kind_.suspend] = suspend;
  if (kind_.reader == JobKind::Reader::SparkApplication) {
    if (wanted != pod_sets_) write_spark_placement(content, pod_sets_, wanted);
    return {object_->metadata, object_->own_kind, to_text(content)};
  }
  const bool patched = kind_.reader == JobKind::Reader::TrainJob;
  if (patched && wanted != pod_sets_) own_patches(content).erase("replicatedJobs");
  for (std::size_t index = 0; index < wanted.size() && wanted != pod_sets_; ++index) {
    const auto& site = sites_[index];
    const auto& pods = wanted[index].template_;
    if (kind_.reader == JobKind::Reader::AppWrapper) {
      write_wrapped(content, site, is_injected(pods) ? &pods : nullptr);
    } else if (!patched) {
      auto& written = content[site.place];
      if (written.is_null()) written = site.stand_in;
      write_placement(written, pods);
      if (written == site.stand_in) content[site.place.parent_pointer()].erase(site.place.back());
    } else if (is_injected(pods)) {
      Json patch{{"name", site.name}};
      write_placement(patch["template"]["spec"]["template"], pods);
      own_patches(content)["replicatedJobs"].push_back(std::move(patch));
    }
  }
  return {object_->metadata, object_->own_kind, to_text(content)};
}

std::optional<OtherObject> DescribedJob::with_play_status(const std::string& stage, Time now) const {
  auto status = filled_in(member(kind_.play, stage), {document_});
  if (!status.is_object()) return std::nullopt;
  if (kind_.reader == JobKind::Reader::SparkApplication) play_executors(status, document_);
  const auto& present = member(document_, "status");
  for (auto& condition : status["conditions"]) {
    const auto& known = at_path(present, entry_path("conditions", text_of(condition["type"])));
    const bool stays = member(known, "status") == condition["status"];
    condition["lastTransitionTime"] = stays ? member(known, "lastTransitionTime") : Json(format_time(now));
    condition.emplace("reason", condition["type"]);
    condition.emplace("message", "Played by oncue");
  }
  if (status["conditions"].empty()) status.erase("conditions");
  if (status == present || (status.empty() && present.is_null())) return std::nullopt;
  auto content = parse_stored(object_->content);
  content["status"] = std::move(status);
  return OtherObject{object_->metadata, object_->own_kind, to_text(content)};
}

OtherObject with_replicas(OtherObject set, std::int64_t replicas, std::int64_t ready) {
  auto content = parse_stored(set.content);
  content["status"]["replicas"] = replicas;
  content["status"]["readyReplicas"] = ready;
  set.content = to_text(content);
  return set;
}

}  // namespace oncue
