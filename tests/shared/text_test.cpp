#include "shared/base/text.h"

#include <gtest/gtest.h>

namespace statecraft {
namespace {

TEST(Text, ControlCharactersAndBrokenUtf8AreNotPlain) {
  EXPECT_TRUE(IsPlainText("Zoë <b> 名前"));
  EXPECT_EQ(Printable("a\x1B[2Jb\n\xFF"), "a?[2Jb??");
}

}  // namespace
}  // namespace statecraft
