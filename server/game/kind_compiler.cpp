#include "server/game/kind_compiler.h"

#include <numbers>

#include "server/game/redaction.h"
#include "shared/base/format.h"
#include "shared/base/text.h"
#include "shared/expression_compiler/parser.h"
#include "shared/machine_compiler/machine_compiler.h"
#include "shared/machine_compiler/parameters.h"
#include "shared/motion/segment.h"

namespace statecraft {
namespace {

constexpr double kDefaultSight = 10;

}  // namespace

KindCompiler::KindCompiler(const Field& file, const Vocabulary& vocabulary,
                           SharedNames& shared_names, Kind& kind)
    : table_(file),
      kind_(kind),
      scope_{{vocabulary.senses(), kind.behaviour, shared_names}, vocabulary} {
  table_["extends"];
  table_["abstract"];
  table_["script"];
  CompileParameters(table_, scope_);
  if (kind.is_room && std::ranges::any_of(kind.behaviour.parameters, &Parameter::saved))
    table_["params"].Error("only a player's parameters can be saved, and not the room's");
}

void KindCompiler::UseScripts(KindScripts& scripts, std::vector<std::string> functions) {
  kind_.scripts = scripts_ = &scripts;
  scope_.names["function"] = std::move(functions);
}

void KindCompiler::Finish(const Game& game, const std::filesystem::path& folder,
                          const NameLists& names) {
  scope_.names.insert(names.begin(), names.end());
  scope_.behaviour_of = [&game](size_t kind) -> const Behaviour& {
    return game.kinds[kind].behaviour;
  };
  kind_.pixels_per_metre = game.pixels_per_metre;
  if (kind_.is_room) {
    kind_.mover = {.type = MoverDefinition::Type::kFixed, .top_down = game.top_down};
    // So that what one state spawns is there before the next decides.
    kind_.behaviour.longest_chain = 1;
  } else {
    ReadHp();
    ReadNeeds();
    kind_.team = table_["team"].Choice("team", game.teams);
    ReadBody(game);
    ReadCircles();
    ReadProbes();
  }
  Journal journal;
  scope_.journal = game.predict ? &journal : nullptr;
  ReadMachines(folder);
  scope_.journal = nullptr;
  const bool played = &kind_ == game.player || scope_.needs.contains(Feature::kInput);
  const bool runs = kind_.mover.collides() || kind_.mover.type == MoverDefinition::Type::kGhost;
  if (game.predict && played && runs && table_.field().problems().errors() == 0)
    kind_.prediction = Redact(table_.field().node(), kind_.behaviour, journal,
                              scope_.Names("secret"), game.buttons.size());
  for (const Field& event : table_["emits"].Items()) InternEvent(kind_.behaviour, event.Text());
  ReadSounds(folder);
  CheckPanels(game);
  table_.Finish();

  if (scope_.needs.contains(Feature::kTarget) &&
      std::ranges::none_of(kind_.circles, &Circle::gives_target)) {
    kind_.circles.push_back({.radius = Expression(kDefaultSight), .name = "sight"});
  }
  if (kind_.circles.size() > kMostCircles) {
    table_["circles"].Error(Format("a kind has at most {} circles", kMostCircles));
  }
  const bool roams = game.top_down || kind_.mover.type != MoverDefinition::Type::kWalking;
  kind_.uses_probes = !roams && scope_.needs.contains(Feature::kProbes);
  kind_.uses_aim = scope_.needs.contains(Feature::kAim);
  kind_.uses_clicks = scope_.needs.contains(Feature::kClicks);
  kind_.is_portal = scope_.needs.contains(Feature::kDestination);
  kind_.is_door = scope_.needs.contains(Feature::kExit);
  if (kind_.is_room && kind_.is_door)
    table_["states"].Error("the room has no map object to say where it leads; give 'travel' a map");
  if (!kind_.is_room && kind_.mover.type == MoverDefinition::Type::kFixed &&
      scope_.needs.contains(Feature::kMotion))
    table_.field().problems().Warn(
        table_["body"].place(),
        "a fixed body never moves, but this kind has an action that steers it");
  kind_.needs_paths = roams && scope_.needs.contains(Feature::kPaths);
  PrepareBody();
  const std::vector<Parameter>& parameters = kind_.behaviour.parameters;
  for (size_t i = 0; i < parameters.size(); ++i) {
    if (parameters[i].sharing != Parameter::Sharing::kNobody)
      (parameters[i].is_content() ? kind_.shared_contents : kind_.shared).push_back(i);
  }
  for (const std::string& name : scope_.Names("parameter")) {
    const Parameter* parameter = kind_.behaviour.FindParameter(name);
    kind_.behaviour.named.push_back(parameter != nullptr && !parameter->is_content() ? parameter
                                                                                     : nullptr);
  }
  if (scripts_ != nullptr) PrepareForScripts();
  scope_.names.clear();
}

void KindCompiler::ReadHp() {
  const Field field = table_["hp"];
  Behaviour& behaviour = kind_.behaviour;
  const auto told = std::ranges::find(behaviour.parameters, kMaxHpParameter, &Parameter::name);
  if (told == behaviour.parameters.end()) {
    kind_.max_hp = field.Whole(0, {0, 1e9});
    return;
  }
  const Expression formula =
      ReadExpression(field, ValueType::kNumber, scope_).value_or(Expression(1));
  for (const Expression::Mention& it : formula.mentions()) {
    if (it.code[0].op != Instruction::Op::kVariable)
      return field.Error(
          Format("'hp' can depend only on the kind's parameters, not on '{}'", it.name));
  }
  Blackboard first{.values = behaviour.initial_values};
  kind_.max_hp = ToMaxHp(formula(first));
  told->initial = behaviour.initial_values[told->slot] = kind_.max_hp;
  kind_.hp_formula = std::make_unique<const std::pair<Expression, Slot>>(formula, told->slot);
}

void KindCompiler::ReadNeeds() {
  for (const Field& item : table_["needs"].Items()) {
    if (const std::optional<size_t> index = item.Choice("feature", PreparedFeatureNames()))
      scope_.needs.insert(kPreparedFeatures[*index]);
  }
}

void KindCompiler::CheckPanels(const Game& game) {
  for (const Parameter& parameter : kind_.behaviour.parameters) {
    if (parameter.command.empty()) continue;
    const Field field = table_["params"][parameter.key]["command"];
    const std::optional<size_t> command = field.Choice("command", NamesOf(game.commands));
    if (command && game.commands[*command].takes != CommandType::Takes::kText)
      field.Expected(R"(a command with takes = "text")");
  }
}

void KindCompiler::PrepareForScripts() {
  for (const char* sort : {"circle", "cooldown", "probe", "slice"})
    scripts_->names[sort] = scope_.Names(sort);
  scripts_->features = scope_.needs;
  if (std::ranges::any_of(kind_.circles, &Circle::gives_target))
    scripts_->features.insert(Feature::kTarget);
  std::vector<double>& values = kind_.behaviour.initial_values;
  scripts_->first_scratch = values.size();
  values.resize(values.size() + KindScripts::kScratchSlots);
  // Any script may freeze it, or change its gravity.
  kind_.changes_body = kind_.changes_body || (table_["script"] && !kind_.is_room);
}

void KindCompiler::ReadBody(const Game& game) {
  static const std::vector<std::string> types = {"walking",  "flying", "ghost", "fixed",
                                                 "platform", "crate",  "ball"};
  kind_.size = table_["size"].Pair({1, 1}, {0.05, 1000});
  // In the wire's units, so that a fall is one segment.
  const double gravity =
      std::round(table_["gravity"].Number(game.gravity, {0, 1000}) * Segment::kSpeedUnits);
  kind_.mover = {
      .type = static_cast<MoverDefinition::Type>(table_["body"].Choice("body", types).value_or(0)),
      .top_down = game.top_down,
      .gravity = static_cast<float>(gravity / Segment::kSpeedUnits),
      .max_fall_speed =
          static_cast<float>(table_["max_fall_speed"].Number(kTopSpeed, {0.1, kTopSpeed}))};
  const bool strides = !game.top_down && kind_.mover.type == MoverDefinition::Type::kWalking;
  const double step_height =
      table_["step_height"].Number(std::min(0.3, kind_.size.y / 3.0), {0, 100});
  kind_.mover.step_height = strides ? static_cast<float>(step_height) : 0;
  kind_.mover.corner_ease = static_cast<float>(table_["corner_ease"].Number(0, {0, 100}));
  kind_.one_way = table_["one_way"].Flag(false) && !game.top_down;
  kind_.solid = table_["solid"].Flag(kind_.one_way) ||
                kind_.mover.type == MoverDefinition::Type::kPlatform || kind_.mover.loose();
  kind_.strength = static_cast<float>(table_["strength"].Number(60, {0, 1e6}));
  kind_.material = {static_cast<float>(table_["mass"].Number(0, {0.001, 1e6})),
                    static_cast<float>(table_["friction"].Number(Material().friction, {0, 10})),
                    static_cast<float>(table_["bounce"].Number(0, {0, 1}))};
  kind_.coyote_steps = ToSteps(table_["coyote_time"].Seconds(0, {0, 10}));
  const double degrees = table_["turn_rate"].Number(1e6, {1, 1e6}) / kStepsPerSecond;
  if (degrees < 180) kind_.turn = FromAngle(static_cast<float>(degrees * std::numbers::pi / 180));
}

// For what the machines have turned out to do to the body.
void KindCompiler::PrepareBody() {
  const auto needs = [&](Feature feature) { return scope_.needs.contains(feature); };
  const bool ghost = kind_.mover.type == MoverDefinition::Type::kGhost;
  kind_.spreads = needs(Feature::kSpreading) && (kind_.mover.collides() || (ghost && !kind_.solid));
  const bool reshapes = needs(Feature::kResizing) || needs(Feature::kOpening);
  kind_.changes_body = needs(Feature::kBodyChanges) || reshapes;
  if (reshapes && (kind_.mover.loose() || kind_.is_room)) {
    return table_["states"].Error(
        "the action 'body' cannot change the size or solidity of a crate, a ball or the room");
  }
  if (needs(Feature::kOpening) && !kind_.solid)
    table_["states"].Error("'solid' in the action 'body' needs solid = true in the kind");
  kind_.reshapes = reshapes;
}

void KindCompiler::ReadProbes() {
  constexpr Range kNear{-1000, 1000};
  for (const Field& member : table_["probes"].Members()) {
    Table table(member);
    Probe& probe = kind_.probes.emplace_back(Probe{table["offset"].Pair({}, kNear)});
    if (table["size"]) probe.size = table["size"].Pair({1, 1}, {0.02, 1000});
    if (table["ray"]) probe.ray = table["ray"].Pair({1, 0}, kNear);
    table.Finish();
    scope_.names["probe"].push_back(probe.name = member.name());
  }
}

void KindCompiler::ReadCircles() {
  const std::vector<Field> members = table_["circles"].Members();
  for (const Field& member : members) scope_.names["circle"].push_back(member.name());
  for (const Field& member : members) {
    if (member.node().key == "hp")
      member.Error("this is read as a circle; move it above the line [circles]");
    kind_.circles.push_back(ReadCircle(member));
  }
}

Circle KindCompiler::ReadCircle(const Field& field) {
  const auto radius = [&](const Field& value) {
    Expression metres = ReadExpression(value, ValueType::kNumber, scope_).value_or(Expression());
    if (metres.is_constant() && metres.constant() < 0) value.Expected("0 or more");
    return metres;
  };
  if (!field.Is(Node::Type::kTable)) return {.radius = radius(field), .name = field.name()};
  Table table(field);
  Circle circle{.radius = radius(table["radius"].Required()),
                .margin = static_cast<float>(table["margin"].Number(0, {0, 1000})),
                .who = WhoNames::In(scope_.names)
                           .Group(table["who"].Choice("group", scope_.Names("group")).value_or(0)),
                .needs_sight = table["sight"].Flag(false),
                .name = field.name()};
  static const std::vector<std::string> sides = {"enemies", "allies"};
  if (const auto side = table["side"].Choice("side", sides)) circle.allied = side == 1;
  circle.gives_target = table["target"].Flag(circle.who.type != Who::Type::kAllies);
  table.Finish();
  return circle;
}

void KindCompiler::ReadSounds(const std::filesystem::path& folder) {
  std::vector<std::string> names = kind_.behaviour.events;
  for (const Machine& layer : kind_.behaviour.layers) {
    for (size_t index = 0; index < layer.states.size(); ++index) {
      if (layer.states[index].end == index + 1) names.push_back(layer.states[index].name);
    }
  }
  for (const Field& member : table_["sounds"].Members()) {
    const std::optional<size_t> name = FindName(names, member.name());
    if (!name) member.Error(UnknownName("event or innermost state", member.name(), names));
    std::string file = member.Text();
    std::ranges::replace(file, '\\', '/');
    // A kind can silence a sound of the one that it extends.
    if (name && !file.empty())
      kind_.cues.push_back({names[*name], (folder / file).lexically_normal(), member.place()});
  }
}

void KindCompiler::ReadMachines(const std::filesystem::path& folder) {
  const Field file = table_["sheet"];
  std::optional<Sheet> sheet =
      file ? ReadSheet(folder / file.Text(), file.place(), file.problems()) : Sheet{};
  if (sheet) kind_.sheet = std::move(*sheet);
  kind_.pixels_per_metre =
      static_cast<float>(table_["pixels_per_metre"].Number(kind_.pixels_per_metre, {0.1, 1e5}));
  if (table_["pivot"]) kind_.pivot = table_["pivot"].Pair({}, {-1e5, 1e5});
  scope_.names["slice"] = NamesOf(kind_.sheet.slices);
  const ClipLibrary clips(table_, kind_.sheet.clips, !sheet, kind_.behaviour);
  CompileMachines(table_, clips, scope_);
}

}  // namespace statecraft
