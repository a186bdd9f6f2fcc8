#pragma once

#include <gtest/gtest.h>
#include <rapidcheck.h>

namespace oncue::test {

/// From `least` to `most`, both included, whatever the size that RapidCheck has reached.
inline int draw(int least, int most) {
  return *rc::gen::resize(rc::kNominalSize, rc::gen::inRange(least, most + 1));
}

}  // namespace oncue::test
