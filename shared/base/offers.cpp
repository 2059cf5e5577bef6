#include "shared/base/offers.h"

namespace statecraft {

std::string TextUnder(const Value& table, std::string_view key) {
  const Value* member = table.Find(key);
  return member != nullptr && !member->has_items() ? ToText(*member) : "";
}

std::vector<Offer> OffersOf(Show show, const Value& value) {
  const Value* list = show == Show::kDialogue    ? value.Find("choices")
                      : show == Show::kInventory ? &value
                                                 : nullptr;
  std::vector<Offer> offers;
  for (size_t i = 0; list != nullptr && i < list->items().size(); ++i) {
    const Value& item = list->items()[i];
    Offer offer{TextUnder(item, "text"), TextUnder(item, "id"), TextUnder(item, "detail")};
    if (list->type() == Value::Type::kTable) {
      if (item.is_scalar() && item.number() == 0) continue;
      offer.id = list->keys()[i];
      if (!item.has_items() && item.type() != Value::Type::kFlag) offer.detail = ToText(item);
    } else if (!item.has_items()) {
      offer.text = ToText(item);
    }
    if (offer.text.empty()) offer.text = offer.id;
    if (offer.id.empty()) offer.id = offer.text;
    if (!offer.id.empty()) offers.push_back(std::move(offer));
  }
  return offers;
}

}  // namespace statecraft
