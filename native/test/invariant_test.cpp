#include <doctest/doctest.h>

#include <array>
#include <map>
#include <random>
#include <set>
#include <utility>

#include "hook/pipeline.h"
#include "test/inputs.h"

namespace flickmux {
namespace {

// Watches the hand, the application and JavaScript, and counts what should never happen.
class Referee {
 public:
  void hear(const Report& report) {
    using Is = Report::Kind;
    ++reports[report.kind];
    if (report.kind == Is::Progress) expect(std::exchange(drawing_, true) != report.first);
    if (report.kind == Is::Cancelled) expect(drawing_);
    if (report.kind == Is::Stroke || report.kind == Is::Short || report.kind == Is::Cancelled) {
      drawing_ = false;
    }
    if (report.kind == Is::Stroke || report.kind == Is::Chord) {
      expect(!std::exchange(unsettled_, report.unsettled));
    }
    if (report.kind == Is::Settled) expect(std::exchange(unsettled_, false));

    const bool clicks = report.kind == Is::Chord && report.chord == Chord::DoubleClick;
    if (report.kind == Is::Chord) chords.insert(report.chord);
    if (report.kind == Is::Stroke || report.kind == Is::Cancelled ||
        (report.kind == Is::Chord && !clicks)) {
      gestured_ = true;
    }
  }

  void see(const Input& input, const Step& step) {
    for (const Input& event : delivered(input, step)) {
      const bool down = event.kind == Kind::Press;
      expect(down ? application_.insert(event.button).second
                  : application_.erase(event.button) == 1);
      if (down && event.button == withheld_) ++replays_;
    }
    if (input.kind == Kind::Release && input.button == withheld_) {
      // A withheld press becomes a gesture or a cancelled stroke, or is replayed exactly once.
      expect(replays_ + static_cast<int>(gestured_) == 1);
      withheld_.reset();
    }
    // The press of another button is swallowed only as part of a gesture.
    if (input.kind == Kind::Press && !step.withheld && delivered(input, step).empty()) {
      expect(gestured_);
    }
    if (step.withheld) {
      withheld_ = input.button;
      replays_ = 0;
      gestured_ = false;
    }
  }

  void handIsOff(const Pipeline& pipeline) {
    expect(application_.empty() && pipeline.capture().idle() && !drawing_);
  }

  int faults = 0;
  std::map<Report::Kind, int> reports;
  std::set<Chord> chords;

 private:
  void expect(bool holds) { faults += static_cast<int>(!holds); }

  std::set<Button> application_;
  std::optional<Button> withheld_;
  int replays_ = 0;
  bool gestured_ = false;
  bool drawing_ = false;
  bool unsettled_ = false;
};

TEST_CASE("invariant: in a million random events no press is lost, doubled or left down") {
  constexpr std::array kButtons{Button::Right,  Button::Right,   Button::Right,    Button::Left,
                                Button::Middle, Button::WheelUp, Button::WheelDown};
  std::mt19937 random(1);
  const auto oneIn = [&](unsigned count) { return random() % count == 0; };
  const auto configuration = [&] {
    Settings settings{.trigger = oneIn(5) ? Button::Middle : Button::Right,
                      .confirmMs = oneIn(4) ? 0.0 : 200.0,
                      .modifierSets = {0, kCtrl}};
    for (const Chord chord :
         {Chord::WheelUp, Chord::WheelDown, Chord::Rocker, Chord::DoubleClick}) {
      if (!oneIn(3)) settings.chords.insert(chord);
    }
    return Configuration{settings, {}};
  };

  Referee referee;
  Pipeline pipeline(configuration(), [&](const Report& report) { referee.hear(report); });
  std::set<Button> hand;
  Point at{};
  for (int i = 0; i < 1'000'000; ++i) {
    at.ms += static_cast<double>(random() % (oneIn(10) ? 500 : 60));
    if (oneIn(500)) pipeline.configure(configuration());
    if (oneIn(30)) {
      const auto reason = static_cast<Halt>(random() % 3);
      referee.see(tick(at.ms), pipeline.setHalt(reason, oneIn(12)));
    }

    Input input{Kind::Tick, at};
    const auto choice = random() % 16;
    if (choice < kButtons.size()) {
      // Other buttons tend to come up again soon, as a hand's do.
      const bool lift = hand.size() > 1 || (!hand.empty() && oneIn(2));
      input.button = lift && !oneIn(4) ? *hand.begin() : kButtons.at(choice);
      input.kind = hand.erase(input.button) > 0 ? Kind::Release : Kind::Press;
      if (input.kind == Kind::Press) hand.insert(input.button);
      input.modifiers = oneIn(8) ? random() % 4 : 0;
      input.bypass = oneIn(20);
    } else if (choice < 13) {
      at.x += static_cast<double>(random() % 161) - 80;
      input = {Kind::Move, at};
    } else if (choice == 13) {
      input.kind = Kind::Escape;
      input.modifiers = oneIn(30) ? kPanicModifiers : 0;
    } else if (choice == 14) {
      input.kind = Kind::ClickElsewhere;
    }
    referee.see(input, pipeline.step(input));
    if (hand.empty()) referee.handIsOff(pipeline);
  }

  CHECK(referee.faults == 0);
  CHECK(referee.chords.size() == 4);
  // Every kind of report but Ready and Lost, and each of them often.
  CHECK(referee.reports.size() == 7);
  for (const auto& [kind, count] : referee.reports)
    CHECK(count > 500);
}

}  // namespace
}  // namespace flickmux
