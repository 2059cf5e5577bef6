#include "shared/protocol/input_runs.h"

#include "shared/motion/steps.h"

namespace statecraft {
namespace {

enum Field : uint8_t { kHeld = 1, kPressed = 2, kStick = 4, kAim = 8, kClick = 16 };

int8_t GetAxis(WordReader& in) {
  return static_cast<int8_t>(
      std::clamp(in.GetSigned(), -InputFrame::kFullStick, InputFrame::kFullStick));
}

}  // namespace

void WriteRun(const InputRun& run, WordWriter& out) {
  const InputFrame& frame = run.first;
  out.Put(run.length);
  out.BeginFields();
  if (out.Field(kHeld, frame.held != 0)) out.Put(frame.held);
  if (out.Field(kPressed, frame.pressed != 0)) out.Put(frame.pressed);
  if (out.Field(kStick, frame.stick_x != 0 || frame.stick_y != 0)) {
    out.PutSigned(frame.stick_x);
    out.PutSigned(frame.stick_y);
  }
  if (out.Field(kAim, frame.aim.has_value())) out.Put(*frame.aim);
  if (out.Field(kClick, frame.click.has_value())) {
    out.PutSigned(frame.click->x);
    out.PutSigned(frame.click->y);
  }
}

InputRun ReadRun(WordReader& in) {
  InputRun run{.length = in.Get(kHistorySteps)};
  if (run.length == 0) in.Fail();
  InputFrame& frame = run.first;
  in.BeginFields();
  if (in.Field(kHeld)) frame.held = in.Get(UINT16_MAX);
  if (in.Field(kPressed)) frame.pressed = in.Get(UINT16_MAX);
  if (in.Field(kStick)) {
    frame.stick_x = GetAxis(in);
    frame.stick_y = GetAxis(in);
  }
  if (in.Field(kAim)) frame.aim = in.Get(InputFrame::kAimsPerTurn - 1);
  if (in.Field(kClick)) frame.click = InputFrame::Click{in.GetSigned(), in.GetSigned()};
  return run;
}

}  // namespace statecraft
