#include "actors/cluster_store/object_cache.hpp"

#include <fmt/core.h>
#include <gtest/gtest.h>

#include "core/model/cluster.hpp"

namespace oncue::test {
namespace {

Object at(std::uint64_t version, const char* uid = "first", const char* name = "one") {
  return share(Namespace{{.name = name, .uid = uid, .resource_version = Version{version}}});
}

/// Such as "-first@2 +second@4 ".
std::string told(const std::vector<Change>& changes) {
  std::string text;
  for (const auto& [object, deleted] : changes) {
    const auto& metadata = metadata_of(object);
    text += fmt::format("{}{}@{} ", deleted ? '-' : '+', metadata.uid,
                        static_cast<std::uint64_t>(metadata.resource_version));
  }
  return text;
}

TEST(ObjectCache, AStaleWatchNeverUndoesANewerWrite) {
  ObjectCache cache;
  EXPECT_EQ(told(cache.answered(at(5))), "+first@5 ");
  EXPECT_EQ(told(cache.listed({}, Version{3})), "");
  EXPECT_EQ(told(cache.watched({at(4)})), "");
  EXPECT_EQ(told(cache.watched({at(6)})), "+first@6 ");
}

TEST(ObjectCache, WhatIsGoneDoesNotComeBackWithALateEventOrAnswer) {
  ObjectCache cache;
  cache.listed({at(1)}, Version{1});
  EXPECT_EQ(told(cache.gone({.name = "one"}, "first")), "-first@1 ");
  EXPECT_EQ(told(cache.watched({at(2)})), "");
  EXPECT_EQ(told(cache.watched({at(4), true})), "");
  EXPECT_EQ(told(cache.answered(at(3))), "");
}

TEST(ObjectCache, ALateDeletionSparesTheSuccessor) {
  ObjectCache cache;
  cache.listed({at(1)}, Version{1});
  EXPECT_EQ(told(cache.answered(at(3, "second"))), "-first@1 +second@3 ");
  EXPECT_EQ(told(cache.watched({at(2), true})) + told(cache.gone({.name = "one"}, "first")), "");
}

TEST(ObjectCache, ANewListShowsWhatWasDeletedMeanwhile) {
  ObjectCache cache;
  cache.listed({at(1), at(2, "other", "two")}, Version{2});
  EXPECT_EQ(told(cache.listed({at(1)}, Version{9})), "-other@2 ");
  EXPECT_THROW(cache.listed({at(1)}, Version{5}), std::runtime_error);
}

}  // namespace
}  // namespace oncue::test
