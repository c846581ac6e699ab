#pragma once

#include <cstdint>
#include <optional>
#include <set>
#include <utility>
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
  // A press of the trigger has just been withheld.
  bool withheld = false;
  // The chord that this input completed. It comes after the outcome.
  std::optional<Chord> chord;
};

// Decides what becomes of each press of the trigger. A press that the application saw gets exactly
// one release. A withheld press becomes a gesture or a cancelled stroke, or is replayed once.
class Capture {
 public:
  explicit Capture(Settings settings) : next_(std::move(settings)) {}

  // A press that is already withheld ends under the settings that it began with.
  void configure(Settings settings) { next_ = std::move(settings); }
  // Screen pixels to a logical pixel.
  void setScale(double scale) { scale_ = scale; }
  const Settings& settings() const { return next_; }

  Step step(const Input& input);
  // Hands over a withheld press, or cancels a drawing. Swallowed presses keep their releases.
  Step interrupt();
  // The same, for when those releases will not be seen.
  Step letGo();

  // When the next Tick is due, if nothing else happens first.
  std::optional<double> deadline() const;
  // False while a press is being kept from the application.
  bool idle() const { return state_ == State::Idle; }
  bool drawing() const { return state_ == State::Drawing; }
  bool longEnough() const { return pathLength(stroke()) >= settings_.minLengthPx; }
  bool awaitsSecondClick() const { return firstClick_.has_value(); }
  // The samples of the current or last stroke, timed from its press.
  Stroke stroke() const { return sampler_.points(); }

 private:
  enum class State : std::uint8_t {
    Idle,
    // The trigger is down, and may yet be a click, a drag or a stroke.
    Withheld,
    Drawing,
    // The trigger is still down after a chord, and may make more of them.
    Chording,
    // The gesture is over, but buttons whose presses were swallowed are still down.
    Cancelled,
  };

  void whenIdle(const Input& input, Step& step);
  void whenWithheld(const Input& input, Step& step);
  void whenDrawing(const Input& input, Step& step);
  void whenChording(const Input& input, Step& step);
  void whenCancelled(const Input& input, Step& step);

  std::optional<Chord> chordOf(Button button) const;
  void beginChords(const Input& input, Step& step);
  void countClick(Point at, Step& step);
  Point sample(Point at);
  void handOver(Step& step);
  void replayClick(Step& step);
  void cancel(Step& step);

  Settings next_;
  double scale_ = 1;
  // Of the current press, in screen pixels.
  Settings settings_;
  Modifiers modifiers_ = 0;
  State state_ = State::Idle;
  Point press_{};
  double elapsedMs_ = 0;
  Sampler sampler_;
  std::set<Button> swallowed_;
  // Where and when a click ended that may become half of a double-click.
  std::optional<Point> firstClick_;
};

}  // namespace flickmux
