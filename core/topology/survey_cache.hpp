#pragma once

#include "core/topology/room_survey.hpp"

namespace oncue {

/// Keeps the surveys that were used last, up to a fixed amount of memory. It is valid until a Node, a flavor or
/// a topology changes.
class SurveyCache {
 public:
  /// The survey is up to date.
  std::shared_ptr<RoomSurvey> survey(NodeCache& node_cache, const PackingRequest& request, View view);

 private:
  /// It points into a request or, once stored, into its survey.
  struct Question {
    const DomainTree* tree;
    View view;
    const TopologyShape* shape;
    const NodeNeeds* workers;
    const NodeNeeds* leader;

    bool operator<(const Question& other) const;
  };

  struct Answer {
    std::shared_ptr<RoomSurvey> survey;
    std::uint64_t last_use = 0;
  };

  std::map<const DomainTree*, Ref<DomainIndex>> indexes_;
  std::map<Question, Answer> answers_;
  std::uint64_t uses_ = 0;
};

}  // namespace oncue
