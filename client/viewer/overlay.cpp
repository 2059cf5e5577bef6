#include "client/viewer/overlay.h"

#include "client/viewer/labels.h"
#include "client/viewer/placement.h"
#include "shared/base/format.h"

namespace statecraft {
namespace {

constexpr ImU32 kYellow = IM_COL32(255, 224, 40, 220);
constexpr ImU32 kRed = IM_COL32(255, 50, 50, 255);
constexpr ImU32 kHit = IM_COL32(255, 60, 220, 255);
constexpr ImU32 kHitFill = IM_COL32(255, 60, 220, 70);
constexpr ImU32 kCyan = IM_COL32(60, 255, 255, 255);

void DrawShape(const Shape& shape, const EntityPose& pose, const Camera& camera) {
  constexpr int kSides = 64;
  ImDrawList& list = *ImGui::GetBackgroundDrawList();
  const auto [a, b, c, d] = shape.numbers;
  const ImVec2 from = camera.ToScreen(GroundOf(pose) + Vec2{a, b});
  const ImVec2 to = camera.ToScreen(GroundOf(pose) + Vec2{c, d});
  switch (shape.type) {
    case Shape::Type::kSenseCircle:
    case Shape::Type::kAttackCircle:
      return list.AddCircle(camera.ToScreen(GroundOf(pose)), a * camera.zoom(),
                            shape.type == Shape::Type::kSenseCircle ? kYellow : kRed, kSides, 1.5F);
    case Shape::Type::kHitBox:
      list.AddRectFilled(from, to, kHitFill);
      return list.AddRect({from.x, to.y}, {to.x, from.y}, kHit, 0, 0, 2);
    case Shape::Type::kHitArc: {
      const float facing = -AngleOfFacing(pose.body.facing);
      if (d < 3) list.PathLineTo(from);
      list.PathArcTo(from, c * camera.zoom(), facing - d, facing + d, kSides);
      return list.PathStroke(kHit, ImDrawFlags_Closed, 2);
    }
    case Shape::Type::kProbe:
    case Shape::Type::kBlockedProbe:
      return list.AddLine(from, to, shape.type == Shape::Type::kProbe ? kCyan : kRed, 3);
  }
}

void DrawStates(const EntityPose& pose, const Painter& painter, const Camera& camera) {
  std::string text = pose.layer.state->name;
  for (size_t layer = 1; layer < pose.entity->layers.size(); ++layer)
    text += " + " + LayerAt(*pose.entity, layer, pose.step).state->name;
  const ImVec2 head = camera.ToScreen(painter.AboveHead(pose));
  Label({head.x, head.y - (pose.entity->name.empty() ? 7.0F : 21.0F)}, text, kCyan);
}

void Plot(const char* name, const char* unit, std::span<const float> series, float least_top) {
  ImGui::Text("%-11s %6.1f %s", name, static_cast<double>(series.back()), unit);
  ImGui::PlotLines(Format("##{}", name).c_str(), series.data(), static_cast<int>(series.size()), 0,
                   nullptr, 0, std::max(least_top, 1.2F * std::ranges::max(series)), {230, 34});
}

}  // namespace

void Overlay::Draw(Client& client, std::span<const EntityPose> poses, const Painter& painter,
                   const Camera& camera, Time now) {
  if (colliders_) painter.PaintSolids(camera, false);
  for (const EntityPose& pose : poses) {
    if (!camera.view().Grown({12, 12}).Contains(FeetOf(pose))) continue;
    if (colliders_) {
      for (const Vec2 corner : CornersOf(pose))
        ImGui::GetBackgroundDrawList()->PathLineTo(camera.ToScreen(corner));
      ImGui::GetBackgroundDrawList()->PathStroke(IM_COL32(120, 255, 120, 255), ImDrawFlags_Closed);
    }
    // The snapshot that covers the step being drawn.
    for (const Shape& shape : client.shapes().At(static_cast<uint32_t>(pose.step) + 1)) {
      if (ranges_ && shape.entity == pose.entity->id) DrawShape(shape, pose, camera);
    }
    if (states_) DrawStates(pose, painter, camera);
  }
  Sample(client.figures(), now);
  DrawPanel(client);
}

void Overlay::Sample(const LinkFigures& figures, Time now) {
  const double seconds = sampled_at_ ? ToSeconds(now - *sampled_at_) : 0;
  if (sampled_at_ && seconds < 0.25) return;
  const auto add = [](Series& series, double value) {
    std::ranges::rotate(series, series.begin() + 1);
    series.back() = static_cast<float>(value);
  };
  if (sampled_at_) {
    const auto sent = static_cast<double>(figures.sent - last_.sent);
    const double lost =
        sent > 0 ? std::max(0.0, 1 - static_cast<double>(figures.arrived - last_.arrived) / sent)
                 : 1;
    add(round_trip_ms_, ToSeconds(figures.round_trip) * 1000);
    // A quarter of a second has too few packets to give a share by itself.
    add(loss_percent_, std::lerp(loss_percent_.back(), 100 * lost, 0.2));
    add(down_kb_, static_cast<double>(figures.bytes_down - last_.bytes_down) / seconds / 1000);
    add(up_kb_, static_cast<double>(figures.bytes_up - last_.bytes_up) / seconds / 1000);
  }
  sampled_at_ = now;
  last_ = figures;
}

void Overlay::DrawPanel(Client& client) {
  BeginPanel("debug", {1, 0}, ImGuiWindowFlags_NoNav);
  ImGui::Checkbox("states", &states_);
  ImGui::SameLine();
  ImGui::Checkbox("ranges", &ranges_);
  ImGui::SameLine();
  ImGui::Checkbox("bodies", &colliders_);
  Plot("round trip", "ms", round_trip_ms_, 50);
  Plot("loss", "%", loss_percent_, 10);
  Plot("down", "kB/s", down_kb_, 5);
  Plot("up", "kB/s", up_kb_, 5);
  const auto behind_ms = [&](double clock) {
    return (client.replica().step() - clock) * 1000 / kStepsPerSecond;
  };
  ImGui::Text("drawn behind: %3.0f, others %3.0f ms", behind_ms(client.clocks().own()),
              behind_ms(client.clocks().others()));

  ImGui::Separator();
  ImGui::TextDisabled("make the link worse");
  LinkFaults faults = client.faults();
  ImGui::PushItemWidth(165);
  for (const auto& [name, delay] :
       {std::pair("latency", &faults.latency), std::pair("jitter", &faults.jitter)}) {
    auto ms = static_cast<int>(std::lround(LinkFaults::RoundTripMs(*delay)));
    if (ImGui::SliderInt(name, &ms, 0, 500, "%d ms", ImGuiSliderFlags_NoInput))
      *delay = LinkFaults::OneWay(ms);
  }
  auto percent = static_cast<int>(std::lround(faults.loss * 100));
  if (ImGui::SliderInt("loss", &percent, 0, 50, "%d %%", ImGuiSliderFlags_NoInput))
    faults.loss = percent / 100.0;
  ImGui::PopItemWidth();
  client.set_faults(faults);
  ImGui::End();
}

}  // namespace statecraft
