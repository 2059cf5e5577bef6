#include "shared/base/text.h"

#include <gtest/gtest.h>

#include "shared/base/format.h"

namespace statecraft {
namespace {

TEST(Text, ControlCharactersAndBrokenUtf8AreNotPlain) {
  EXPECT_TRUE(IsPlainText("Zoë <b> 名前"));
  EXPECT_EQ(Printable("a\x1B[2Jb\n\xFF"), "a?[2Jb??");
}

TEST(Format, WritesNumbersAsPeopleDoUnlessToldHow) {
  EXPECT_EQ(Format("{} {} {} {} {}", 100000.0, 0.1F, -0.0005, 1e16, 1e-7),
            "100000 0.1 -0.0005 1e+16 1e-07");
  EXPECT_EQ(Format("{1:>6.1f} {0:.3g} {2}", 100000.0, 2.26F, "x"), "   2.3 1e+05 x");
}

}  // namespace
}  // namespace statecraft
