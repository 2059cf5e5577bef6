#include "tests/support/property.h"

#include <gtest/gtest.h>

#include "shared/base/text.h"
#include "shared/platform/files.h"

// RapidCheck uses std::aligned_storage, which C++23 deprecates.
#pragma GCC diagnostic push
#pragma GCC diagnostic ignored "-Wdeprecated-declarations"
#include <rapidcheck.h>
#include <rapidcheck/detail/TestListenerAdapter.h>
#pragma GCC diagnostic pop

namespace statecraft {

void ForAllSeeds(int cases, const std::function<void(Random& random)>& holds) {
  if (const std::string seed = Environment("STATECRAFT_SEED"); !seed.empty()) {
    Random random(std::stoull(seed));
    return holds(random);
  }
  rc::detail::TestParams params;
  params.seed = 1;
  params.maxSuccess =
      static_cast<int>(ParseNumber(Environment("STATECRAFT_SEEDS")).value_or(cases));
  params.disableShrinking = true;
  rc::detail::TestListenerAdapter quiet;
  const auto property = [&] {
    const uint64_t seed = *rc::gen::resize(rc::kNominalSize, rc::gen::arbitrary<uint64_t>());
    SCOPED_TRACE("seed " + std::to_string(seed));
    Random random(seed);
    holds(random);
    return !testing::Test::HasFailure();
  };
  EXPECT_TRUE(rc::detail::checkTestable(property, rc::detail::TestMetadata(), params, quiet)
                  .is<rc::detail::SuccessResult>());
}

}  // namespace statecraft
