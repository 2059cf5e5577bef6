#include "shared/machine/graph.h"

#include "shared/base/format.h"

namespace statecraft {
namespace {

// The two formats differ only in how they spell a box, a group and an arrow.
class Pen {
 public:
  explicit Pen(GraphFormat format) : mermaid_(format == GraphFormat::kMermaid) {
    text_ = mermaid_ ? "flowchart LR\n"
                     : "digraph {\n  compound=true; rankdir=LR; node [shape=box, style=rounded];\n";
  }

  std::string Finish() { return text_ + arrows_ + (mermaid_ ? "" : "}\n"); }

  void Box(std::string_view id, std::string_view label) {
    Line(mermaid_ ? Format("{}({})", id, Quote(label))
                  : Format("{} [label={}];", id, Quote(label)));
  }

  void Open(std::string_view id, std::string_view label) {
    // Graphviz's arrows end at nodes, so a group has an unseen one that stands for it.
    Line(mermaid_ ? Format("subgraph {} [{}]", id, Quote(label))
                  : Format("subgraph cluster_{0} {{ label={1}; {0} [shape=point, style=invis];", id,
                           Quote(label)));
    ++depth_;
  }

  void Close() {
    --depth_;
    Line(mermaid_ ? "end" : "}");
  }

  // An end is clipped at its group's edge if it is a group that does not hold the other end.
  void Arrow(std::string_view from, std::string_view to, std::string_view label,
             bool clip_from = false, bool clip_to = false) {
    if (mermaid_) {
      arrows_ += Format("  {} -->{} {}\n", from, label.empty() ? "" : "|" + Quote(label) + "|", to);
      return;
    }
    arrows_ += Format("  {} -> {} [label={}{}{}];\n", from, to, Quote(label),
                      clip_from ? Format(", ltail=cluster_{}", from) : "",
                      clip_to ? Format(", lhead=cluster_{}", to) : "");
  }

 private:
  void Line(const std::string& line) { text_ += std::string(2 * depth_, ' ') + line + "\n"; }

  std::string Quote(std::string_view label) const {
    std::string quoted = "\"";
    for (const char c : label) {
      if (mermaid_ && std::string_view("\"<>&#`|").contains(c)) {
        quoted += Format("#{};", int{c});
      } else {
        if (!mermaid_ && (c == '"' || c == '\\')) quoted += '\\';
        quoted += c == '\n' || c == '\r' ? ' ' : c;
      }
    }
    return quoted + "\"";
  }

  bool mermaid_;
  std::string text_;
  std::string arrows_;
  size_t depth_ = 1;
};

class LayerDrawing {
 public:
  LayerDrawing(const Behaviour& behaviour, size_t layer, Pen& pen)
      : behaviour_(behaviour), machine_(behaviour.layers[layer]), layer_(layer), pen_(pen) {}

  void Draw() {
    const std::string start = Format("start{}", layer_);
    const std::string any = Format("any{}", layer_);
    pen_.Box(start, "start");
    pen_.Arrow(start, Id(machine_.states[machine_.initial].initial), "");
    if (!machine_.any_state.empty()) pen_.Box(any, "any state");
    for (const Transition* transition : machine_.any_state) {
      pen_.Arrow(any, Id(transition->to), transition->label, false, IsGroup(transition->to));
    }
    DrawStates(0, machine_.states.size());
  }

 private:
  std::string Id(size_t state) const { return Format("s{}_{}", layer_, state); }

  bool IsGroup(size_t index) const {
    return !machine_.states[index].innermost() || machine_.states[index].tree != nullptr;
  }

  std::string Label(const State& state) const {
    std::string clips;
    for (const Variant& variant : state.variants) {
      for (const Animation::Point& point : behaviour_.animations[variant.animation].points) {
        clips += (clips.empty() ? ": " : ", ") + behaviour_.clips[point.clips[kFacingRight]].name;
      }
    }
    return state.name + clips;
  }

  void DrawStates(size_t first, size_t end) {
    for (size_t index = first; index < end; index = machine_.states[index].end) {
      const State& state = machine_.states[index];
      if (IsGroup(index)) {
        pen_.Open(Id(index), Label(state));
        DrawStates(index + 1, state.end);
        if (state.tree != nullptr) DrawTree(*state.tree);
        pen_.Close();
      } else {
        pen_.Box(Id(index), Label(state));
      }
      for (const Transition* it : state.transitions) {
        const bool nested = state.Holds(it->to) || machine_.states[it->to].Holds(index);
        pen_.Arrow(Id(index), Id(it->to), it->label, !nested && IsGroup(index),
                   !nested && IsGroup(it->to));
      }
    }
  }

  std::string DrawTree(const TreeNode& node) {
    std::string id = Format("n{}", node.memory);
    pen_.Box(id, node.label);
    for (size_t i = 0; i < node.children.size(); ++i) {
      pen_.Arrow(id, DrawTree(node.children[i]),
                 node.children.size() > 1 ? std::to_string(i + 1) : "");
    }
    return id;
  }

  const Behaviour& behaviour_;
  const Machine& machine_;
  size_t layer_;
  Pen& pen_;
};

}  // namespace

std::string DrawGraph(const Behaviour& behaviour, GraphFormat format) {
  Pen pen(format);
  const bool several = behaviour.layers.size() > 1;
  for (size_t layer = 0; layer < behaviour.layers.size(); ++layer) {
    if (several) pen.Open(Format("layer{}", layer), behaviour.layers[layer].name + " layer");
    LayerDrawing(behaviour, layer, pen).Draw();
    if (several) pen.Close();
  }
  return pen.Finish();
}

}  // namespace statecraft
