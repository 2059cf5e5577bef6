#include "server/content/sheet.h"

#include <fmt/core.h>

#include <algorithm>
#include <numeric>

#include "server/content/field.h"

namespace statecraft {
namespace {

constexpr size_t kMostFramesPlayed = 65536;

// The sheet's frames that a tag plays, in order.
std::vector<size_t> PlayOrder(const Field& tag, size_t frames, int repeat) {
  static const std::vector<std::string> directions = {"forward", "reverse", "pingpong",
                                                      "pingpong_reverse"};
  const double last = static_cast<double>(frames) - 1;
  const int from = tag["from"].Required().Whole(0, {0, last});
  const int to = tag["to"].Required().Whole(from, {static_cast<double>(from), last});
  const size_t direction = tag["direction"].Choice("direction", directions).value_or(0);
  const bool turns = direction >= 2;

  std::vector<size_t> pass(to - from + 1);
  std::iota(pass.begin(), pass.end(), from);
  if (direction % 2 == 1) std::ranges::reverse(pass);
  std::vector<size_t> order = pass;
  // Each way of a ping-pong is one repeat, and the frame at which it turns shows once.
  const int passes = repeat > 0 ? repeat : turns ? 2 : 1;
  for (int i = 1; i < passes && order.size() <= kMostFramesPlayed; ++i) {
    if (turns) std::ranges::reverse(pass);
    order.insert(order.end(), pass.begin() + (turns ? 1 : 0), pass.end());
  }
  if (turns && repeat == 0 && order.size() > 1) order.pop_back();
  return order;
}

}  // namespace

std::optional<Sheet> ReadSheet(const std::filesystem::path& path, Place named_at,
                               Problems& problems) {
  const size_t errors = problems.errors();
  const std::optional<Node> root = ReadJson(path, named_at, problems);
  if (!root) return std::nullopt;
  const Field file(*root, problems);
  const Field frames = file["frames"];
  std::vector<uint32_t> frame_ms;
  for (const Field& frame : frames.Is(Node::Type::kTable) ? frames.Members() : frames.Items()) {
    frame_ms.push_back(frame["duration"].Required().Whole(1, {1, UINT16_MAX}));
  }
  if (frame_ms.empty()) {
    file.Error("no frames; expected a sheet from Aseprite's Export Sprite Sheet, with JSON data");
    return std::nullopt;
  }
  Sheet sheet;
  size_t played = 0;
  for (const Field& tag : file["meta"]["frameTags"].Items()) {
    const int repeat = tag["repeat"].Whole(0, {0, UINT16_MAX});
    SheetClip clip{.name = tag["name"].Required().Text(), .one_shot = repeat > 0};
    for (const size_t frame : PlayOrder(tag, frame_ms.size(), repeat)) {
      clip.frame_ms.push_back(frame_ms[frame]);
    }
    played += clip.frame_ms.size();
    if (played > kMostFramesPlayed) {
      tag.Error(fmt::format("the tags play more than {} frames in all", kMostFramesPlayed));
      break;
    }
    sheet.clips.push_back(std::move(clip));
  }
  return problems.errors() == errors ? std::optional(std::move(sheet)) : std::nullopt;
}

}  // namespace statecraft
