// Usage: hook_race DISPLAY SEED HOOKS, while something moves that display's mouse.
// Stands in for JavaScript under ThreadSanitizer: starts each hook on its real thread, orders it
// about, drains its reports, and stops it in the middle of whatever it is doing.

#include <chrono>
#include <cstdio>
#include <future>
#include <memory>
#include <random>
#include <string>
#include <thread>

#include "backends/x11/x11_backend.h"
#include "hook/hook_thread.h"
#include "test/fuzz/require.h"
#include "test/random_settings.h"

namespace flickmux {
namespace {

struct Tally {
  int orders = 0;
  int reports = 0;
  int strokes = 0;
};

HookThread::Order randomOrder(const Dice& dice) {
  const bool on = dice.oneIn(8);
  switch (dice.below(3)) {
    case 0:
      return [configuration = Configuration{randomSettings(dice), {}}](Pipeline& pipeline) {
        pipeline.configure(configuration);
        return Step{};
      };
    case 1:
      return [on, reason = dice.among({Halt::Paused, Halt::Locked})](Pipeline& pipeline) {
        return pipeline.setHalt(reason, on);
      };
    default:
      return [on](Pipeline& pipeline) {
        pipeline.setFrontEndFocused(on);
        return Step{};
      };
  }
}

void runOneHook(const std::string& display, const Dice& dice, Tally& tally) {
  const auto reports = std::make_shared<ReportQueue>();
  // Breaks when the thread has let go of everything, even if the destructor gave up waiting.
  auto alive = std::make_shared<std::promise<void>>();
  const auto ended = alive->get_future();
  {
    HookThread hook([&](Pipeline& pipeline) { return x11::openBackend(display, pipeline); }, {},
                    reports, [alive = std::move(alive)] {});
    // Some are stopped before they are ready.
    const int enough = tally.reports + dice.among({0, 1, 10, 40, 80});
    while (tally.reports < enough) {
      // Polled, since a wake-up would order the two threads and so hide races from the sanitizer.
      std::this_thread::sleep_for(std::chrono::microseconds(dice.below(4000)));
      if (dice.oneIn(4)) {
        hook.order(randomOrder(dice));
        ++tally.orders;
      }
      while (const auto report = reports->take(ReportQueue::Clock::now())) {
        require(report->kind != Report::Kind::Lost, ("all is well: " + report->reason).c_str());
        ++tally.reports;
        tally.strokes += static_cast<int>(report->kind == Report::Kind::Stroke);
      }
    }
  }
  ended.wait();
}

}  // namespace
}  // namespace flickmux

int main(int argc, char** argv) {
  using namespace flickmux;
  require(argc == 4, "the arguments are DISPLAY, SEED and HOOKS");
  std::mt19937 random(std::atoi(argv[2]));
  const Dice dice([&](unsigned count) { return random() % count; });
  const int wanted = std::atoi(argv[3]);
  Tally tally;
  int hooks = 0;
  for (; hooks < wanted || tally.strokes < wanted; ++hooks) {
    runOneHook(argv[1], dice, tally);
  }
  std::printf("%d hooks, %d orders, %d reports, %d strokes\n", hooks, tally.orders, tally.reports,
              tally.strokes);
}
