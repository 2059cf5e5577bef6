#pragma once

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "shared/protocol/controls.h"

namespace statecraft {

/// A timed list of things that a player does, such as "0.5 hold right".
///
/// Errors are thrown as std::runtime_error, with the text "file:line: message".
class InputScript {
 public:
  InputScript() = default;
  InputScript(std::string_view text, std::string file_name);
  static InputScript Load(const std::filesystem::path& path);

  /// Resolves the names of buttons, which only the game knows. Call before Play.
  void Bind(std::span<const std::string> buttons);

  /// Does whatever is due by `step`, counted from 0 at joining.
  void Play(uint32_t step, Controls& controls);

  /// Does a line at once, given its words but for the time. It takes the place of the rest.
  void Do(std::vector<std::string> words, std::span<const std::string> buttons, Controls& controls);

  /// The step of the last line.
  uint32_t last_step() const { return lines_.empty() ? 0 : lines_.back().step; }

 private:
  enum class Verb : uint8_t { kHold, kRelease, kPress, kClick, kStick, kAim, kCommand };

  struct Line {
    int number = 0;
    uint32_t step = 0;
    Verb verb = Verb::kHold;
    std::string name;
    /// The four directions, and then the game's buttons.
    size_t control = 0;
    Vec2 point;
    Controls::Order order;
  };

  Line ParseLine(std::span<const std::string> words, int number) const;
  void DoDue(uint32_t step, Controls& controls);
  void Hold(size_t control, bool down, Controls& controls);
  [[noreturn]] void Fail(int line, std::string_view message) const;

  std::string file_name_;
  std::vector<Line> lines_;
  size_t next_ = 0;
  std::array<bool, 4> directions_{};
  /// Directions that were pressed, to let go of on the next step.
  std::vector<size_t> tapped_;
};

}  // namespace statecraft
