#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <vector>

#include "core/input.h"
#include "core/sampler.h"
#include "core/settings.h"

namespace flickmux {

enum class Verdict : std::uint8_t { Pass, Swallow };

// How a stroke ended. `Short` began as a drawing but was replayed as a click.
enum class Outcome : std::uint8_t { None, Stroke, Short, Cancelled };

struct Step {
  Verdict verdict = Verdict::Pass;
  // Presses and releases that the back end now owes the application, in order.
  std::vector<Input> replays;
  Outcome outcome = Outcome::None;
};

// Decides what becomes of each press of the trigger. A press that the application saw gets exactly
// one release. A withheld press becomes a stroke or a cancelled stroke, or is replayed once.
class Capture {
 public:
  explicit Capture(const Settings& settings) : next_(settings) {}

  // A press that is already withheld ends under the settings that it began with.
  void configure(const Settings& settings) { next_ = settings; }

  Step step(const Input& input);
  // Gives up whatever is held, before the hook goes away.
  Step letGo();

  // When the next Tick is due, if nothing else happens first.
  std::optional<double> deadline() const;
  // False while a press is being kept from the application.
  bool idle() const { return state_ == State::Idle; }
  // The samples of the current or last stroke, timed from its press.
  Stroke stroke() const { return sampler_.points(); }

 private:
  enum class State : std::uint8_t {
    Idle,
    // The trigger is down, and may yet be a click, a drag or a stroke.
    Withheld,
    Drawing,
    // The stroke is over, but buttons whose presses were swallowed are still down.
    Cancelled,
  };

  void whenIdle(const Input& input, Step& step);
  void whenWithheld(const Input& input, Step& step);
  void whenDrawing(const Input& input, Step& step);
  void whenCancelled(const Input& input, Step& step);

  Point sample(Point at);
  void handOver(Step& step);
  void replayClick(Step& step);
  void cancel(Step& step);

  Settings next_;
  Settings settings_;
  State state_ = State::Idle;
  Point press_{};
  double elapsedMs_ = 0;
  Sampler sampler_;
  std::set<Button> swallowed_;
};

}  // namespace flickmux
