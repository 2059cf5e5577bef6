#include "shared/input_script/input_script.h"

#include <iterator>
#include <sstream>
#include <stdexcept>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/motion/steps.h"
#include "shared/platform/files.h"

namespace statecraft {
namespace {

constexpr size_t kLargestScript = size_t{16} << 20;
constexpr size_t kDirections = 4;

}  // namespace

InputScript::InputScript(std::string_view text, std::string file_name)
    : file_name_(std::move(file_name)) {
  text = WithoutMark(text);
  if (text.contains('\0')) Fail(1, "this is not UTF-8 text; save it as UTF-8");
  for (int number = 1; !text.empty(); ++number) {
    const std::string_view line = text.substr(0, text.find_first_of("\r\n"));
    text.remove_prefix(line.size());
    text.remove_prefix(text.starts_with("\r\n") ? 2 : std::min<size_t>(text.size(), 1));
    std::istringstream stream{std::string(line.substr(0, line.find('#')))};
    const std::vector<std::string> words(std::istream_iterator<std::string>(stream), {});
    if (!words.empty()) lines_.push_back(ParseLine(words, number));
  }
  std::ranges::stable_sort(lines_, {}, &Line::step);
}

InputScript InputScript::Load(const std::filesystem::path& path) {
  return {ReadFile(path, kLargestScript), path.string()};
}

InputScript::Line InputScript::ParseLine(std::span<const std::string> words, int number) const {
  static const std::vector<std::string> verbs = {"hold",  "release", "press",  "click",
                                                 "stick", "aim",     "command"};
  const auto to_number = [&](std::string_view word, std::string_view what) {
    const std::optional<double> value = ParseNumber(word);
    if (!value) Fail(number, Format("expected {}, found '{}'", what, Printable(word)));
    return *value;
  };
  std::string_view time = words[0];
  if (time.size() > 1 && (time.back() == 's' || time.back() == 'S')) time.remove_suffix(1);
  const double seconds = to_number(time, "a time in seconds, such as 0.5");
  if (seconds < 0) Fail(number, "a time cannot be negative");
  if (words.size() < 2) Fail(number, "expected an action after the time, such as 'press jump'");
  const std::optional<size_t> verb = FindName(verbs, words[1]);
  if (!verb) Fail(number, UnknownName("action", words[1], verbs));

  Line line{.number = number, .step = ToSteps(seconds), .verb = static_cast<Verb>(*verb)};
  if (line.verb == Verb::kCommand) {
    if (words.size() < 3)
      Fail(number, "command takes a name and, if the command needs one, an argument");
    line.order = {words[2], Join(words.subspan(3), " ")};
  } else if (line.verb < Verb::kClick) {
    if (words.size() != 3) Fail(number, verbs[*verb] + " takes one direction or button");
    line.name = words[2];
  } else {
    if (words.size() != 4) Fail(number, verbs[*verb] + " takes x and y");
    const auto coordinate = [&](const std::string& word) {
      return static_cast<float>(std::clamp(to_number(word, "a number"), -1e9, 1e9));
    };
    line.point = {coordinate(words[2]), coordinate(words[3])};
  }
  return line;
}

void InputScript::Bind(std::span<const std::string> buttons) {
  std::vector<std::string> names = {"left", "right", "down", "up"};
  names.insert(names.end(), buttons.begin(), buttons.end());
  for (Line& line : lines_) {
    if (line.name.empty()) continue;
    const std::optional<size_t> control = FindName(names, line.name);
    if (!control) Fail(line.number, UnknownName("button", line.name, names));
    line.control = *control;
  }
}

void InputScript::Play(uint32_t step, Controls& controls) {
  for (const size_t direction : tapped_) Hold(direction, false, controls);
  tapped_.clear();
  DoDue(step, controls);
}

void InputScript::Do(std::vector<std::string> words, std::span<const std::string> buttons,
                     Controls& controls) {
  words.insert(words.begin(), "0");
  lines_ = {ParseLine(words, 0)};
  next_ = 0;
  Bind(buttons);
  DoDue(0, controls);
}

void InputScript::DoDue(uint32_t step, Controls& controls) {
  for (; next_ < lines_.size() && lines_[next_].step <= step; ++next_) {
    const Line& line = lines_[next_];
    switch (line.verb) {
      case Verb::kHold:
      case Verb::kRelease:
        Hold(line.control, line.verb == Verb::kHold, controls);
        break;
      case Verb::kPress:
        if (line.control >= kDirections) {
          controls.Tap(line.control - kDirections);
        } else {
          Hold(line.control, true, controls);
          tapped_.push_back(line.control);
        }
        break;
      case Verb::kClick:
        controls.Click(line.point);
        break;
      case Verb::kStick:
        controls.SetStick(line.point);
        break;
      case Verb::kCommand:
        controls.Command(line.order);
        break;
      case Verb::kAim:
        controls.SetAim(line.point);
        break;
    }
  }
}

void InputScript::Hold(size_t control, bool down, Controls& controls) {
  if (control >= kDirections) return controls.SetButton(control - kDirections, down);
  directions_[control] = down;
  controls.SetStick({static_cast<float>(directions_[1] - directions_[0]),
                     static_cast<float>(directions_[3] - directions_[2])});
}

void InputScript::Fail(int line, std::string_view message) const {
  throw std::runtime_error(line == 0 ? std::string(message)
                                     : Format("{}:{}: {}", file_name_, line, message));
}

}  // namespace statecraft
