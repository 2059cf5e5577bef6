// Predicts a character through the frames in a file, and prints where it is after each. It is built
// for every platform that has a client, so that they can be compared.
#include <bit>
#include <fstream>

#include "client/predictor/stage.h"
#include "shared/base/format.h"
#include "shared/protocol/input_runs.h"

namespace statecraft {
namespace {

// A count, and that many numbers.
std::vector<uint32_t> ReadList(std::istream& in) {
  size_t count = 0;
  in >> count;
  std::vector<uint32_t> list(count);
  for (uint32_t& word : list) in >> word;
  return list;
}

// The file has the manifest's bytes; a snapshot's step, records and own state; and runs of input.
int Run(const char* path) {
  std::ifstream in(path);
  const std::vector<uint32_t> manifest = ReadList(in);
  const Catalog catalog = Catalog::Decode(std::string(manifest.begin(), manifest.end()));
  Replica replica(catalog);
  const uint32_t step = ReadList(in).at(0);
  if (!replica.Apply(step, ReadList(in)) || replica.own() == nullptr) return 1;
  Rules rules(catalog);
  Stage stage(rules);
  const PredictedKind* kind = rules.Find(*replica.own()->kind);
  if (kind == nullptr || !stage.RollBack(replica, *replica.own(), *kind, ReadList(in))) return 1;
  const std::vector<uint32_t> runs = ReadList(in);
  for (WordReader frames(runs); !frames.done();) {
    stage.Step(ReadRun(frames).first);
    const Mover& body = stage.character().body;
    for (const float metres : {body.feet.x, body.feet.y, body.z})
      Print("{} ", std::bit_cast<uint32_t>(metres));
  }
  return 0;
}

}  // namespace
}  // namespace statecraft

int main(int argc, char** argv) {  // NOLINT(bugprone-exception-escape): the test sees it fail
  return argc == 2 ? statecraft::Run(argv[1]) : 2;
}
