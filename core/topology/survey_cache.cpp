#include "core/topology/survey_cache.hpp"

namespace oncue {
namespace {

/// A survey takes some 16 bytes for each node, so they take 64 MB at most.
constexpr std::size_t most_surveyed_nodes = 4'000'000;
constexpr std::size_t most_surveys = 1024;

}  // namespace

bool SurveyCache::Question::operator<(const Question& other) const {
  if (tree != other.tree) return std::less{}(tree, other.tree);
  const auto order = std::forward_as_tuple(view, leader != nullptr, *shape, *workers) <=>
                     std::forward_as_tuple(other.view, other.leader != nullptr, *other.shape, *other.workers);
  return order != 0 ? order < 0 : leader && *leader < *other.leader;
}

std::shared_ptr<RoomSurvey> SurveyCache::survey(NodeCache& node_cache, const PackingRequest& request,
                                                View view) {
  const auto* tree = &request.tree;
  if (!request.within.empty())
    return std::make_shared<RoomSurvey>(node_cache, request, view, share(DomainIndex(*tree, request.within)));
  const auto known = answers_.find({tree, view, &request.shape, &request.workers, request.leader});
  if (known != answers_.end()) {
    known->second.last_use = ++uses_;
    known->second.survey->refresh();
    return known->second.survey;
  }
  if (answers_.size() == most_surveys || answers_.size() * node_cache.ledger.size() > most_surveyed_nodes)
    answers_.erase(
        std::ranges::min_element(answers_, {}, [](const auto& each) { return each.second.last_use; }));
  auto& index = indexes_[tree];
  if (!index) index = share(DomainIndex(*tree));
  auto made = std::make_shared<RoomSurvey>(node_cache, request, view, index);
  answers_.emplace(Question{tree, view, &made->shape(), &made->workers(), made->leader()},
                   Answer{made, ++uses_});
  return made;
}

}  // namespace oncue
