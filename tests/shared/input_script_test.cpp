#include "shared/input_script/input_script.h"

#include <gtest/gtest.h>

namespace statecraft {
namespace {

std::vector<InputFrame> Frames(std::string_view text, uint32_t count) {
  InputScript script(text, "s.txt");
  script.Bind(std::vector<std::string>{"jump", "épée"});
  Controls controls;
  std::vector<InputFrame> frames;
  for (uint32_t step = 0; step < count; ++step) {
    script.Play(step, controls);
    frames.push_back(controls.TakeFrame());
  }
  return frames;
}

std::string ErrorOf(std::string_view text) {
  try {
    Frames(text, 0);
  } catch (const std::runtime_error& error) {
    return error.what();
  }
  return "";
}

TEST(InputScript, DoesEachLineOnItsStep) {
  const auto frames =
      Frames("0.5 hold right\n1 press jump\n2 release right\n3 click 12.5 4\n3 aim 0 1", 200);
  EXPECT_EQ(frames[29].stick_x, 0);
  EXPECT_EQ(frames[30].stick_x, 127);
  EXPECT_EQ(frames[60].pressed, 1);
  EXPECT_EQ(frames[61].pressed | frames[61].held, 0);
  EXPECT_EQ(frames[120].stick_x, 0);
  EXPECT_EQ(frames[180].click->x, 800);
  EXPECT_FALSE(frames[181].click);
  EXPECT_EQ(frames[199].aim, 256);
}

TEST(InputScript, ReadsAFileAsPeopleSaveIt) {
  EXPECT_TRUE(
      Frames("\xEF\xBB\xBF# walk\r\n\r\n 1.0s\tPRESS E\u0301pe\u0301e  # go\r\n.5 Hold Left\r",
             90) == Frames("0.5 hold left\n1 press épée", 90));
}

TEST(InputScript, NamesTheLineOfAMistake) {
  EXPECT_EQ(ErrorOf("1 hold left\n2 pres jump"),
            "s.txt:2: unknown action 'pres'; did you mean 'press'?");
  EXPECT_EQ(ErrorOf("\n\n1 press jmup"), "s.txt:3: unknown button 'jmup'; did you mean 'jump'?");
  EXPECT_EQ(ErrorOf("0,5 hold left"),
            "s.txt:1: expected a time in seconds, such as 0.5, found '0,5'");
  EXPECT_EQ(ErrorOf("1 click 3"), "s.txt:1: click takes x and y");
}

TEST(Controls, TwoTapsInOneFrameAreTwoPresses) {
  Controls controls;
  controls.Tap(2);
  controls.Tap(2);
  EXPECT_EQ(controls.TakeFrame().pressed, 4);
  EXPECT_EQ(controls.TakeFrame().pressed, 4);
  EXPECT_EQ(controls.TakeFrame().pressed, 0);
}

TEST(Controls, AWildStickIsTamed) {
  Controls controls;
  controls.SetStick({NAN, -1e30F});
  const InputFrame frame = controls.TakeFrame();
  EXPECT_EQ(frame.stick_x, 0);
  EXPECT_EQ(frame.stick_y, -127);
}

}  // namespace
}  // namespace statecraft
