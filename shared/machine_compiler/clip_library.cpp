#include "shared/machine_compiler/clip_library.h"

#include <numeric>

#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/expression_compiler/scope.h"

namespace statecraft {
namespace {

constexpr size_t kMostClips = 4096;
constexpr std::array<std::string_view, kFacings> kFacingNames = {
    "right", "up_right", "up", "up_left", "left", "down_left", "down", "down_right"};

size_t Mirrored(size_t facing) { return (kFacings + kFacingLeft - facing) % kFacings; }

}  // namespace

ClipLibrary::ClipLibrary(Table& kind, std::span<const SheetClip> tags, bool sheet_failed,
                         Behaviour& behaviour)
    : behaviour_(behaviour), trusting_(sheet_failed) {
  static const std::vector<std::string> sides = {"right", "left"};
  if (kind["faces"].Choice("side", sides) == 1) art_facing_ = kFacingLeft;
  const std::vector<Field> declared = kind["clips"].Members();
  if (tags.size() + declared.size() > kMostClips) {
    kind.field().Error(Format("a kind has at most {} clips", kMostClips));
    trusting_ = true;
    return;
  }
  for (const SheetClip& clip : tags) AddClip(clip);
  AddSuffixedSets();
  for (const Field& field : declared) ReadDeclared(field);
}

ClipLibrary::Entry ClipLibrary::Find(std::string_view name, const Field& where) const {
  const auto found = entries_.find(Fold(Trim(name)));
  if (found != entries_.end()) return found->second;
  if (!trusting_) {
    where.Error(
        names_.empty()
            ? Format("unknown clip '{0}'; name a sheet, or give its length: [clips] {0} = \"0.5s\"",
                     name)
            : UnknownName("clip", name, names_));
  }
  return {{.length_ms = 1000}};
}

uint16_t ClipLibrary::AddClip(const SheetClip& clip) {
  const uint16_t index = behaviour_.clips.size();
  behaviour_.clips.push_back({clip.name, clip.frame_ms, clip.frames});
  one_shot_.push_back(clip.one_shot);
  ByFacing given;
  given[art_facing_] = index;
  AddEntry(clip.name, given, false);
  return index;
}

void ClipLibrary::ReadDeclared(const Field& field) {
  if (!field.Is(Node::Type::kTable)) {
    const auto ms = static_cast<uint32_t>(std::lround(field.Seconds(1, {0.001, 3600}) * 1000));
    // A kind that gains art keeps loading, and the art's timing wins.
    if (!entries_.contains(field.node().key)) AddClip({field.name(), {ms}});
    return;
  }
  Table table(field);
  const std::vector<std::string> tags = NamesOf(behaviour_.clips);
  ByFacing given;
  for (size_t facing = 0; facing < kFacings; ++facing) {
    const Field tag = table[kFacingNames[facing]];
    if (!trusting_) given[facing] = tag.Choice("clip", tags);
  }
  table.Finish();
  if (field.node().children.empty()) field.Expected("a length, or a clip for each facing");
  AddEntry(field.name(), given, true);
}

// Tags such as "Walk_up" and "Walk_right" make a clip "Walk".
void ClipLibrary::AddSuffixedSets() {
  std::map<std::string, ByFacing> sets;
  for (size_t index = 0; index < behaviour_.clips.size(); ++index) {
    std::string name = Fold(behaviour_.clips[index].name);
    const std::string spelt = name;
    std::ranges::replace_if(name, [](char c) { return c == '-' || c == ' '; }, '_');
    // Diagonals first, since "up_left" also ends in "left".
    for (const size_t facing : {1, 3, 5, 7, 0, 2, 4, 6}) {
      const std::string suffix = Format("_{}", kFacingNames[facing]);
      if (!name.ends_with(suffix)) continue;
      sets[spelt.substr(0, name.size() - suffix.size())][facing] = index;
      break;
    }
  }
  for (const auto& [name, given] : sets) AddEntry(name, given, false);
}

void ClipLibrary::AddEntry(const std::string& name, const ByFacing& given, bool replace) {
  const auto any = std::ranges::find_if(given, [](auto clip) { return clip.has_value(); });
  if (any == given.end() || (!replace && entries_.contains(Fold(name)))) return;
  const std::vector<uint32_t>& frames = behaviour_.clips[**any].frame_ms;
  Entry entry{{.length_ms = std::reduce(frames.begin(), frames.end())}, one_shot_[**any]};
  for (size_t facing = 0; facing < kFacings; ++facing) {
    // Its own, then its side's, then the nearest; each as drawn, or else mirrored.
    const size_t side = facing > 2 && facing < 6 ? kFacingLeft : kFacingRight;
    const bool upright = facing % 4 == 2;
    for (const size_t wanted :
         {facing, upright ? size_t{art_facing_} : side, (facing + 1) % kFacings,
          (facing + kFacings - 1) % kFacings, static_cast<size_t>(any - given.begin())}) {
      const bool mirror = !given[wanted];
      if (mirror && !given[Mirrored(wanted)]) continue;
      entry.point.clips[facing] = *given[mirror ? Mirrored(wanted) : wanted];
      entry.point.mirrored |= (mirror ? 1 : 0) << facing;
      break;
    }
  }
  if (entries_.insert_or_assign(Fold(name), entry).second) names_.push_back(name);
}

}  // namespace statecraft
