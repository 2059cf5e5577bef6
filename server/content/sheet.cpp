#include "server/content/sheet.h"

#include <algorithm>
#include <numeric>

#include "server/content/documents.h"
#include "server/content/map_objects.h"
#include "shared/base/format.h"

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
  std::ranges::iota(pass, from);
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

PixelRect ReadRect(const Field& field) {
  constexpr Range kPixels{-1e6, 1e6};
  return {field["x"].Whole(0, kPixels), field["y"].Whole(0, kPixels),
          field["w"].Whole(0, {0, kPixels.most}), field["h"].Whole(0, {0, kPixels.most})};
}

SheetFrame ReadFrame(const Field& frame) {
  const PixelRect source = ReadRect(frame["frame"]);
  const PixelRect trim = ReadRect(frame["spriteSourceSize"]);
  const PixelRect canvas = frame["sourceSize"] ? ReadRect(frame["sourceSize"]) : source;
  return {source, trim.x, trim.y, canvas.width, canvas.height};
}

SheetSlice ReadSlice(const Field& field) {
  SheetSlice slice{field["name"].Required().Text()};
  for (const Field& key : field["keys"].Items()) {
    slice.keys.push_back(
        {static_cast<uint32_t>(key["frame"].Whole(0, {0, 1e6})), ReadRect(key["bounds"])});
  }
  std::ranges::stable_sort(slice.keys, {}, &SheetSlice::Key::frame);
  return slice;
}

}  // namespace

std::optional<Sheet> ReadSheet(const Node& root, Problems& problems) {
  const size_t errors = problems.errors();
  const Field file(root, problems);
  const Field frames = file["frames"];
  Sheet sheet{.place = file["meta"]["image"].place()};
  std::vector<uint32_t> frame_ms;
  for (const Field& frame : frames.Is(Node::Type::kTable) ? frames.Members() : frames.Items()) {
    frame_ms.push_back(frame["duration"].Required().Whole(1, {1, UINT16_MAX}));
    sheet.frames.push_back(ReadFrame(frame));
  }
  if (frame_ms.empty()) {
    file.Error("no frames; expected a sheet from Aseprite's Export Sprite Sheet, with JSON data");
    return std::nullopt;
  }
  // Aseprite often writes the artist's own whole path, and the image travels beside the sheet.
  if (const Field image = file["meta"]["image"]) {
    const std::filesystem::path stated = PathIn(image);
    std::error_code missing;
    sheet.image =
        exists(stated, missing)
            ? stated
            : std::filesystem::path(*file.place().file).replace_filename(stated.filename());
  }
  size_t played = 0;
  for (const Field& tag : file["meta"]["frameTags"].Items()) {
    const int repeat = tag["repeat"].Whole(0, {0, UINT16_MAX});
    SheetClip clip{.name = tag["name"].Required().Text(), .one_shot = repeat > 0};
    for (const size_t frame : PlayOrder(tag, frame_ms.size(), repeat)) {
      clip.frames.push_back(frame);
      clip.frame_ms.push_back(frame_ms[frame]);
    }
    played += clip.frame_ms.size();
    if (played > kMostFramesPlayed) {
      tag.Error(Format("the tags play more than {} frames in all", kMostFramesPlayed));
      break;
    }
    for (const size_t frame : PlayOrder(tag, frame_ms.size(), 1)) clip.pass_ms += frame_ms[frame];
    sheet.clips.push_back(std::move(clip));
  }
  for (const Field& slice : file["meta"]["slices"].Items())
    sheet.slices.push_back(ReadSlice(slice));
  return problems.errors() == errors ? std::optional(std::move(sheet)) : std::nullopt;
}

std::optional<Sheet> ReadSheet(const std::filesystem::path& path, Place named_at,
                               Problems& problems) {
  const std::optional<Node> root = ReadJsonOrXml(path, named_at, problems);
  return root ? ReadSheet(*root, problems) : std::nullopt;
}

}  // namespace statecraft
