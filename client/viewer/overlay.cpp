#include "client/viewer/overlay.h"

#include "client/viewer/labels.h"
#include "shared/base/format.h"

namespace statecraft {
namespace {

void Plot(const char* name, const char* unit, std::span<const float> series, float least_top) {
  ImGui::Text("%-11s %6.1f %s", name, static_cast<double>(series.back()), unit);
  ImGui::PlotLines(Format("##{}", name).c_str(), series.data(), static_cast<int>(series.size()), 0,
                   nullptr, 0, std::max(least_top, 1.2F * std::ranges::max(series)), {230, 34});
}

}  // namespace

void Overlay::Draw(Client& client, Time now) {
  graphs_.Sample(client.figures(), now);
  BeginPanel("debug", {1, 0}, ImGuiWindowFlags_NoNav);
  ImGui::Checkbox("states", &parts_.states);
  ImGui::SameLine();
  ImGui::Checkbox("ranges", &parts_.ranges);
  ImGui::SameLine();
  ImGui::Checkbox("bodies", &parts_.bodies);
  Plot("round trip", "ms", graphs_.round_trip_ms, 50);
  Plot("loss", "%", graphs_.loss_percent, 10);
  Plot("down", "kB/s", graphs_.down_kb, 5);
  Plot("up", "kB/s", graphs_.up_kb, 5);
  const auto behind_ms = [&](double clock) {
    return (client.replica().step() - clock) * 1000 / kStepsPerSecond;
  };
  ImGui::Text("drawn behind: %3.0f, others %3.0f ms", behind_ms(client.clocks().own()),
              behind_ms(client.clocks().others()));
  if (const PredictionFigures it = client.prediction(); it.snapshots > 0) {
    ImGui::Text("%s, %.1f%% corrected", it.active ? "predicted" : "steered by the server",
                100 * static_cast<double>(it.corrections) / static_cast<double>(it.snapshots));
  }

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
