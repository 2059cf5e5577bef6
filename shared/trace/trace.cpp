#include "shared/trace/trace.h"

#include <nlohmann/json.hpp>

namespace statecraft {

std::string ToJson(const TraceLine& line) {
  // Adding zero turns -0 into 0.
  const auto hundredths = [](double value) {
    return (value == std::trunc(value) ? value : std::round(value * 100) / 100) + 0.0;
  };
  nlohmann::ordered_json json = {
      {"step", line.step}, {"entity", line.entity}, {"kind", line.kind}, {"self", line.self}};
  if (!line.layer.empty()) json["layer"] = line.layer;
  json["state"] = line.state;
  json["clip"] = line.clip;
  json["since"] = line.since;
  json["x"] = hundredths(line.feet[0]);
  json["y"] = hundredths(line.feet[1]);
  if (hundredths(line.feet[2]) != 0) json["z"] = hundredths(line.feet[2]);
  json["hp"] = line.hp;
  if (line.score != 0) json["score"] = line.score;
  json["team"] = line.team;
  if (!line.name.empty()) json["name"] = line.name;
  for (const auto& [name, value] : line.params)
    json["params"][std::string(name)] = hundredths(value);
  if (!line.why.empty()) json["why"] = line.why;
  return json.dump(-1, ' ', false, nlohmann::json::error_handler_t::replace);
}

}  // namespace statecraft
