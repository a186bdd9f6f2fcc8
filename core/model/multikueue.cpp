#include "core/model/multikueue.hpp"

#include <boost/algorithm/string/classification.hpp>
#include <boost/algorithm/string/split.hpp>

#include "core/common/lookup.hpp"

namespace oncue {
namespace {

constexpr std::string_view notes_heading = "No worker has admitted it yet:";

}  // namespace

bool MultiKueueCluster::is_declared_gone() const {
  return value_of(metadata.annotations, names::gone_annotation) == "true";
}

bool is_multikueue_check(const AdmissionCheck& check) {
  return check.spec.controller_name == names::multikueue_controller;
}

std::string config_name_of(const AdmissionCheck& check) {
  const auto& parameters = check.spec.parameters;
  return parameters && parameters->api_group == names::kueue_group && parameters->kind == MultiKueueConfig::kind
             ? parameters->name
             : "";
}

bool is_copy(const Metadata& object) { return object.labels.contains(names::origin_label); }

std::optional<Time> lease_expiry(const Workload& copy) {
  const auto* text = lookup(copy.metadata.annotations, names::lease_annotation);
  return text ? parse_time(*text) : std::nullopt;
}

void add_note(std::vector<WorkerNote>& notes, const std::string& cluster, const std::string& why) {
  const auto same = std::ranges::find(notes, why, &WorkerNote::why);
  (same == notes.end() ? notes.emplace_back(WorkerNote{.why = why}) : *same).clusters.push_back(cluster);
}

std::string as_check_message(const std::vector<WorkerNote>& notes) {
  std::string message(notes_heading);
  for (auto [clusters, why] : notes) {
    std::ranges::replace(why, '\n', ' ');
    message.append("\n").append(joined(clusters, ", ")).append(": ").append(why);
  }
  return message;
}

std::vector<WorkerNote> worker_notes_in(const AdmissionCheckState& check) {
  std::vector<WorkerNote> notes;
  if (check.state != CheckState::Pending || !check.message.starts_with(notes_heading)) return notes;
  std::vector<std::string> lines;
  for (const auto& line : boost::split(lines, check.message, boost::is_any_of("\n"))) {
    const auto colon = line.find(": ");
    if (colon == std::string::npos) continue;
    auto& note = notes.emplace_back(WorkerNote{.why = line.substr(colon + 2)});
    boost::split(note.clusters, line.substr(0, colon), boost::is_any_of(", "), boost::token_compress_on);
  }
  return notes;
}

}  // namespace oncue
