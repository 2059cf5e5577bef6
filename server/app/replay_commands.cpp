
#include "server/app/commands.h"
#include "server/recording/shared_files.h"
#include "server/recording/verify.h"
#include "shared/base/format.h"

namespace statecraft {

int VerifyReplay(const std::filesystem::path& file, const Registry& registry) {
  const Time began = Clock::now();
  const Verification outcome = Verify(file, registry);
  if (outcome.other_rules) {
    Print(
        "{} steps are as recorded. The rest cannot be checked here, as another release recorded "
        "it, "
        "in which bodies and paths had other rules. Verify it with that release; any can play "
        "it.\n",
        outcome.steps);
    return 3;
  }
  if (outcome.differs)
    throw std::runtime_error(
        Format("step {} is the first that differs from the recording", outcome.steps + 1));
  const double seconds = static_cast<double>(outcome.steps) / kStepsPerSecond;
  Print("{} steps ({:.1f} s) are as recorded, checked at {:.0f}x real time{}\n", outcome.steps,
        seconds, seconds / ToSeconds(Clock::now() - began), EndingOf(outcome.fault));
  return outcome.fault == ChunkReader::Fault::kDamaged ? 1 : 0;
}

int PackReplay(const std::filesystem::path& file, const std::filesystem::path& copy) {
  const ChunkReader::Fault fault = PackRecording(file, copy);
  Print("{} has all that could be read{}\n", copy.string(), EndingOf(fault));
  return fault == ChunkReader::Fault::kDamaged ? 1 : 0;
}

}  // namespace statecraft
