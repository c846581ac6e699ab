// The bytes are a user's choices, and the referee holds the pipeline to its invariant.

#include <fuzzer/FuzzedDataProvider.h>

#include "test/fuzz/require.h"
#include "test/random_user.h"

extern "C" int LLVMFuzzerTestOneInput(const std::uint8_t* data, std::size_t size) {
  using namespace flickmux;
  FuzzedDataProvider bytes(data, size);
  const Dice dice([&](unsigned count) { return bytes.ConsumeIntegralInRange(0U, count - 1); });
  Referee referee;
  RandomUser user(dice, referee);
  while (bytes.remaining_bytes() > 0) {
    user.act();
  }
  user.leave();
  require(referee.faults == 0, "no press is lost, doubled or left down");
  return 0;
}
