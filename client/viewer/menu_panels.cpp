#include "client/viewer/menu_panels.h"

#include <algorithm>

#include "client/viewer/labels.h"
#include "shared/base/format.h"

namespace statecraft {

namespace {

void DrawMenu(Client& client, const Menu& menu) {
  ImGui::PushID(menu.title.c_str());
  if (!menu.title.empty()) ImGui::TextColored({1, 0.88F, 0.4F, 1}, "%s", Legible(menu.title));
  if (!menu.text.empty()) ImGui::TextUnformatted(Legible(menu.text));
  if (menu.type == Show::kInventory && menu.offers.empty()) ImGui::TextDisabled("empty");
  for (int number = 1; const Offer& offer : menu.offers) {
    const std::string label =
        menu.type == Show::kDialogue ? Format("{}. {}", number, offer.text) : offer.text;
    ImGui::PushID(number++);
    // The text is drawn apart, as "##" in a button's own label would cut it short.
    const ImVec2 corner = ImGui::GetCursorPos();
    if (!menu.command.empty() && ImGui::Selectable("##offer"))
      client.Command(menu.command, offer.id);
    ImGui::SetCursorPos(corner);
    ImGui::TextUnformatted(Legible(label));
    ImGui::SameLine(0, 14);
    ImGui::TextColored({0.75F, 0.88F, 1, 1}, "%s", Legible(offer.detail));
    ImGui::PopID();
  }
  ImGui::PopID();
}

void DrawPanel(Client& client, std::span<const Menu> menus, Show type) {
  if (!std::ranges::contains(menus, type, &Menu::type)) return;
  const bool talks = type == Show::kDialogue;
  const ImVec2 screen = ImGui::GetIO().DisplaySize;
  const float width = talks ? std::min(460.0F, screen.x - 40) : 200;
  ImGui::SetNextWindowSizeConstraints({width, 0}, {width, screen.y / 2});
  BeginPanel(talks ? "dialogue" : "inventory", {talks ? 0.5F : 1, 1}, ImGuiWindowFlags_NoNav, 44);
  ImGui::PushTextWrapPos(width - 10);
  for (const Menu& menu : menus) {
    if (menu.type == type) DrawMenu(client, menu);
  }
  ImGui::PopTextWrapPos();
  ImGui::End();
}

}  // namespace

void DrawMenus(Client& client, std::span<const Menu> menus) {
  DrawPanel(client, menus, Show::kInventory);
  DrawPanel(client, menus, Show::kDialogue);
}

bool PickChoice(Client& client, size_t choice) {
  const std::vector<Menu> menus = MenusOf(client);
  const auto dialogue = std::ranges::find(menus, Show::kDialogue, &Menu::type);
  if (dialogue == menus.end() || dialogue->command.empty() || choice >= dialogue->offers.size())
    return false;
  client.Command(dialogue->command, dialogue->offers[choice].id);
  return true;
}

}  // namespace statecraft
