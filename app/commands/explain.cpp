#include <boost/algorithm/string/case_conv.hpp>

#include "actors/runtime/systems.hpp"
#include "actors/simulation/forecast.hpp"
#include "app/commands/commands.hpp"
#include "app/io/cluster_reader.hpp"
#include "app/io/manifest_view.hpp"
#include "app/io/manifests.hpp"
#include "app/io/output.hpp"
#include "core/common/lookup.hpp"
#include "core/explain/blind_spots.hpp"
#include "core/explain/json_output.hpp"
#include "core/schema/paths.hpp"
#include "core/schema/visibility.hpp"

namespace oncue {
namespace {

struct ExplainOptions {
  ClusterOptions cluster;
  /// KIND/NAME, or KIND and NAME.
  std::vector<std::string> target;
  std::vector<std::string> files;
  std::string namespace_name;
  std::string configuration;
  std::string output;
  bool exit_code = false;
};

constexpr int still_waiting = 3;
constexpr int never_fits = 4;

class Inquiry {
 public:
  explicit Inquiry(const ExplainOptions& options)
      : reader_(options.cluster),
        home_(options.namespace_name.empty() ? reader_.home() : options.namespace_name) {
    view.configuration = reader_.configuration(options.configuration);
    for (const auto kind : ClusterView::kinds()) {
      if (!bears_on_decisions(kind, view)) continue;
      for (const auto& object : reader_.list(kind, home_)) view.observe({object});
    }
  }

  /// The Workload of that name, or of the job of that kind and name.
  Key find(const std::vector<std::string>& words) {
    const auto text = joined(words, "/");
    const auto slash = text.find('/');
    const auto kind = slash == std::string::npos
                          ? "job"
                          : boost::to_lower_copy(text.substr(0, std::min(slash, text.find('.'))));
    Key key{home_, text.substr(slash + 1)};
    const auto is_kind = [&](const std::string& name) {
      return contains(std::array{kind, kind.substr(0, kind.size() - 1)}, boost::to_lower_copy(name));
    };
    if ((is_kind("Workload") || kind == "wl" || kind == "kwl") && view.workloads.contains(key)) return key;
    const Workload* newest = nullptr;
    for_each_in(view.workloads, home_, [&](const Key&, const ClusterView::Listed& listed) {
      const auto& metadata = listed.workload->metadata;
      const auto owns = [&](const OwnerReference& owner) {
        return owner.name == key.name && (is_kind(owner.kind) || is_short_for(kind, owner));
      };
      if (std::ranges::any_of(metadata.owner_references, owns) &&
          (!newest || newest->metadata.creation_timestamp < metadata.creation_timestamp))
        newest = listed.workload.get();
    });
    if (newest) return newest->metadata.key();
    if (const auto job = is_kind("Job") ? value_of(view.jobs, key) : nullptr) return suppose(Object(job));
    throw BadInput(fmt::format("{} was not found in namespace {}; check the name, or give -n{}", text, home_,
                               reader_.saw_all(Workload::kind) ? "" : ". " + reader_.notes().front()));
  }

  /// Adds the objects to the local view, without creating them in the cluster. Returns the keys of their
  /// workloads.
  std::vector<Key> suppose(const std::vector<Manifest>& manifests) {
    std::vector<Key> keys;
    for (const auto& manifest : manifests) {
      const auto object = admit_manifest(manifest, view, home_, now, stop_at_error).value();
      if (is_work(*manifest.kind) && kind_of(object) != Workload::kind) {
        keys.push_back(suppose(object));
        continue;
      }
      view.observe({object});
      priorities_.observe({object});
      if (kind_of(object) == Workload::kind) keys.push_back(metadata_of(object).key());
    }
    if (keys.empty()) throw BadInput("the files have no job and no Workload to explain");
    supposed = true;
    return keys;
  }

  Explanation explain(const Key& key) {
    load_pending(view.cluster_queue_of(*view.workloads.at(key).workload));
    const auto visibility =
        cover_blind_spots(view, [&](std::string_view kind) { return reader_.saw_all(kind); });
    auto explanation = explain_and_forecast(view, key, now, visibility);
    explanation.is_supposed = supposed;
    explanation.notes = reader_.notes();
    if (visibility != Visibility::Whole) take_position(explanation);
    if (explanation.eviction && !explanation.eviction->time) take_eviction_time(explanation);
    return explanation;
  }

  ClusterView view;
  const Time now = wall_clock();
  bool supposed = false;

 private:
  bool is_short_for(const std::string& word, const OwnerReference& owner) {
    const auto served =
        reader_.get((contains(owner.api_version, '/') ? "/apis/" : "/api/") + owner.api_version);
    return std::ranges::any_of(member(served, "resources"), [&](const Json& resource) {
      return member(resource, "kind") == owner.kind && contains(texts_of(member(resource, "shortNames")), word);
    });
  }

  Key suppose(const Object& job) {
    if (!std::exchange(has_priorities_, true)) {
      for (const auto kind : {WorkloadPriorityClass::kind, PriorityClass::kind}) {
        for (const auto& object : reader_.list(kind)) priorities_.observe({object});
      }
    }
    return add_job(job, priorities_, view);
  }

  Json pending_in(const std::string& queue_path) {
    return member(
        reader_.get(fmt::format("/apis/{}/{}/{}/pendingworkloads?limit=100000", kueue_visibility().group,
                                kueue_visibility().versions[0], queue_path)),
        "items");
  }

  /// Takes the order of pending workloads from the visibility API. `creationTimestamp` has whole seconds, so
  /// the objects alone do not show which came first.
  void load_pending(const std::string& cluster_queue) {
    std::map<std::uint64_t, ClusterView::Listed*> newcomers;
    for (auto& [key, listed] : view.workloads) {
      if (listed.workload->metadata.resource_version == Version{}) newcomers[listed.arrival] = &listed;
    }
    for (const auto& item : pending_in("clusterqueues/" + percent_encoded(cluster_queue))) {
      if (auto* listed = lookup(view.workloads, key_in(item))) listed->arrival = ++view.last_arrival;
    }
    for (const auto& entry : newcomers) entry.second->arrival = ++view.last_arrival;
  }

  void take_position(Explanation& explanation) {
    const auto path =
        fmt::format("namespaces/{}/localqueues/{}", percent_encoded(explanation.workload.namespace_),
                    percent_encoded(explanation.local_queue));
    for (const auto& item : pending_in(path)) {
      if (key_in(item) == explanation.workload)
        explanation.position = item.value("positionInClusterQueue", std::size_t{0}) + 1;
    }
  }

  void take_eviction_time(Explanation& explanation) {
    const auto& metadata = view.workloads.at(explanation.workload).workload->metadata;
    const auto events =
        member(reader_.get(path_of(*find_kind(Event::kind), {metadata.namespace_}) +
                           "?fieldSelector=involvedObject.uid%3D" + percent_encoded(metadata.uid)),
               "items");
    for (const auto& event : events) {
      const auto time = parse_time(
          text_of(member(event, member(event, "lastTimestamp").is_null() ? "eventTime" : "lastTimestamp")));
      if (text_of(member(event, "reason")).starts_with("EvictedDueTo"))
        explanation.eviction->time = std::max(explanation.eviction->time, time);
    }
  }

  ClusterReader reader_;
  std::string home_;
  JobInputs priorities_;
  bool has_priorities_ = false;
};

void print(const std::vector<Paragraph>& paragraphs) {
  for (const auto& [heading, lines] : paragraphs) {
    fmt::print("{}{}\n", &heading == &paragraphs.front().heading ? "" : "\n", printable(heading));
    for (const auto& line : lines) fmt::print("  {}\n", printable(line));
  }
}

/// Says why a job waits, and when it will start. It changes nothing. Throws BadInput.
int show_explanation(const ExplainOptions& options) {
  const auto manifests = read_manifests(options.files);
  Inquiry inquiry(options);
  const auto keys =
      options.files.empty() ? std::vector{inquiry.find(options.target)} : inquiry.suppose(manifests);
  auto all = Json::array();
  std::vector<Paragraph> text;
  int code = 0;
  for (const auto& key : keys) {
    const auto explanation = inquiry.explain(key);
    const auto words = in_words(explanation, inquiry.view, inquiry.now);
    all.push_back(as_json(explanation, inquiry.view, words));
    text.insert(text.end(), words.begin(), words.end());
    const bool starts = explanation.phase == Phase::Running || explanation.phase == Phase::Finished ||
                        (inquiry.supposed && explanation.fits_now && !explanation.waits_for_pods(inquiry.now));
    if (!starts) code = std::max(code, explanation.never_fits.empty() ? still_waiting : never_fits);
  }
  options.output == "json" ? print_json(all.size() == 1 ? all[0] : all) : print(text);
  return options.exit_code ? code : 0;
}

}  // namespace

void add_explain_command(CLI::App& program, int& code) {
  auto [command, options] =
      add_command(program, code, "explain", "Say why a job waits, what would let it in, and when it will start",
                  "oncue explain job/train -n research\n  oncue explain -f job.yaml", show_explanation);
  auto* what = command.add_option_group("What to explain")->require_option(1);
  what->add_option("target", options.target, "Such as job/NAME or workload/NAME")
      ->type_name("KIND/NAME")
      ->expected(1, 2);
  what->add_option("-f,--filename", options.files, "A manifest that is not submitted yet; may be repeated")
      ->type_name("FILE");
  command.add_option("-n,--namespace", options.namespace_name, "By default, that of the context")
      ->type_name("NAME");
  add_cluster_options(command, options.cluster);
  command
      .add_option("--config", options.configuration,
                  "The control plane's Configuration, if it cannot be read from the cluster")
      ->type_name("FILE");
  command.add_flag("--exit-code", options.exit_code,
                   "Exit with 3 if it has to wait, and with 4 if it can never fit");
  add_output(command, options.output);
}

}  // namespace oncue
