#include "core/capture.h"

#include <doctest/doctest.h>

#include <array>
#include <random>
#include <set>
#include <string>

#include "hook/button_map.h"

namespace flickmux {
namespace {

using Kind = Input::Kind;

Input press(double ms, double x, Button button = Button::Right) {
  return {Kind::Press, {x, 0, ms}, button};
}
Input release(double ms, double x, Button button = Button::Right) {
  return {Kind::Release, {x, 0, ms}, button};
}
Input move(double ms, double x) { return {Kind::Move, {x, 0, ms}}; }
Input tick(double ms) { return {Kind::Tick, {0, 0, ms}}; }
Input escape(double ms) { return {Kind::Escape, {0, 0, ms}}; }

// The button events that the application gets from a step.
std::vector<Input> delivered(const Input& input, const Step& step) {
  std::vector<Input> events = step.replays;
  const bool isButton = input.kind == Kind::Press || input.kind == Kind::Release;
  if (isButton && step.verdict == Verdict::Pass) events.push_back(input);
  return events;
}

// "+3@10" is X11's button 3 going down at x = 10, as the application sees it. Outcomes are words.
std::string play(Capture& capture, std::initializer_list<Input> inputs) {
  static constexpr std::array kOutcomes{"", " stroke", " short", " cancelled"};
  std::string log;
  for (const Input& input : inputs) {
    const Step step = capture.step(input);
    for (const Input& event : delivered(input, step)) {
      log += event.kind == Kind::Press ? " +" : " -";
      log += std::to_string(numberFor(kX11Buttons, event.button)) + "@" +
             std::to_string(static_cast<int>(event.at.x));
    }
    log += kOutcomes.at(static_cast<std::size_t>(step.outcome));
  }
  return log.erase(0, 1);
}

std::string play(std::initializer_list<Input> inputs) {
  Capture capture({});
  return play(capture, inputs);
}

TEST_CASE("capture: a click is replayed at the press, on release") {
  CHECK(play({press(0, 10), move(20, 21)}) == "");
  CHECK(play({press(0, 10), move(20, 21), release(90, 21)}) == "+3@10 -3@10");
}

TEST_CASE("capture: a path is a stroke from the least length on") {
  CHECK(play({press(0, 0), move(20, 40), release(40, 79)}) == "+3@0 -3@0 short");
  CHECK(play({press(0, 0), move(20, 40), release(40, 80)}) == "stroke");
  CHECK(play({press(0, 0), move(20, 50), release(40, 0)}) == "stroke");
  CHECK(play({press(0, 0), release(40, 200)}) == "stroke");
}

TEST_CASE("capture: samples are timed from the press, and never backwards") {
  Capture capture({});
  play(capture, {press(1000, 0), move(1005, 20), move(1016, 60), release(1015, 100)});
  const Stroke stroke = capture.stroke();
  REQUIRE(stroke.size() == 3);
  CHECK(stroke[0].ms == 0);
  CHECK(stroke[1].x == 60);
  CHECK(stroke[2].x == 100);
  CHECK(stroke[2].ms == 16);
}

TEST_CASE("capture: a held press goes to the application at the deadline") {
  Capture capture({});
  CHECK(!capture.deadline());
  CHECK(play(capture, {press(100, 10), move(200, 15), tick(499)}) == "");
  CHECK(capture.deadline() == 500);
  CHECK(play(capture, {tick(500)}) == "+3@10");
  CHECK(!capture.deadline());
  CHECK(play(capture, {move(600, 300), release(700, 300)}) == "-3@300");
}

TEST_CASE("capture: a missed tick changes nothing") {
  CHECK(play({press(0, 10), move(450, 300), release(500, 300)}) == "+3@10 -3@300");
  Capture capture({});
  capture.step(press(0, 10));
  const Step step = capture.step(release(450, 10));
  CHECK(step.verdict == Verdict::Swallow);
  CHECK(step.replays.size() == 2);
}

TEST_CASE("capture: once drawing, a stroke may take its time") {
  CHECK(play({press(0, 0), move(399, 12), tick(5000), release(9000, 200)}) == "stroke");
}

TEST_CASE("capture: other buttons") {
  constexpr Button kLeft = Button::Left;
  SUBCASE("pass at rest") {
    CHECK(play({press(0, 5, kLeft), release(9, 5, kLeft)}) == "+1@5 -1@5");
  }
  SUBCASE("make a chord before drawing") {
    CHECK(play({press(0, 0), press(9, 2, kLeft), release(20, 2), release(30, 2, kLeft)}) ==
          "+3@0 +1@2 -3@2 -1@2");
  }
  SUBCASE("cancel a drawing, and are swallowed") {
    CHECK(play({press(0, 0), move(20, 200), press(30, 200, kLeft), release(40, 200),
                release(50, 200, kLeft), press(60, 7), release(70, 7)}) == "cancelled +3@7 -3@7");
  }
  SUBCASE("keep the release of a press that the application saw") {
    CHECK(play({press(0, 0, kLeft), press(9, 0), move(30, 200), release(40, 200, kLeft),
                release(50, 200)}) == "+1@0 -1@200 stroke");
  }
}

TEST_CASE("capture: Esc cancels a drawing and is otherwise untouched") {
  CHECK(play({press(0, 0), move(20, 200), escape(30), release(40, 200)}) == "cancelled");
  Capture capture({});
  CHECK(capture.step(escape(0)).verdict == Verdict::Pass);
}

TEST_CASE("capture: a missed release costs no later click") {
  CHECK(play({press(0, 1), press(50, 2), release(60, 2)}) == "+3@1 -3@1 +3@2 -3@2");
  CHECK(play({press(0, 0), move(20, 200), press(50, 2), release(60, 2)}) == "cancelled +3@2 -3@2");
}

TEST_CASE("capture: new settings wait for the next press") {
  Capture capture({});
  capture.step(press(0, 10));
  capture.configure({.trigger = Button::Middle, .sampling = {}});
  CHECK(play(capture, {release(50, 10), press(60, 20)}) == "+3@10 -3@10 +3@20");
  CHECK(play(capture, {release(70, 20), press(80, 0, Button::Middle)}) == "-3@20");
}

TEST_CASE("capture: letting go hands over a withheld press, but not a drawing") {
  Capture capture({});
  play(capture, {press(0, 10)});
  CHECK(capture.letGo().replays.size() == 1);
  play(capture, {release(5, 10), press(10, 10), move(30, 200)});
  CHECK(capture.letGo().replays.empty());
  CHECK(capture.idle());
}

TEST_CASE("capture: under random input, presses and releases alternate and none is stuck") {
  constexpr std::array kButtons{Button::Right, Button::Right, Button::Left, Button::Middle};
  std::mt19937 random(1);
  Capture capture({});
  std::set<Button> hand;
  std::set<Button> application;
  std::set<Outcome> outcomes;
  double ms = 0;
  double x = 0;
  int faults = 0;
  for (int i = 0; i < 200'000; ++i) {
    ms += static_cast<double>(random() % 250);
    const auto choice = random() % 10;
    Input input = choice == 9 ? escape(ms) : tick(ms);
    if (choice < kButtons.size()) {
      const Button button = kButtons.at(choice);
      const bool wasDown = hand.erase(button) > 0;
      if (!wasDown) hand.insert(button);
      input = wasDown ? release(ms, x, button) : press(ms, x, button);
    } else if (choice < 8) {
      x += static_cast<double>(random() % 121) - 60;
      input = move(ms, x);
    }
    const Step step = capture.step(input);
    outcomes.insert(step.outcome);
    for (const Input& event : delivered(input, step)) {
      const bool alternates = event.kind == Kind::Press ? application.insert(event.button).second
                                                        : application.erase(event.button) == 1;
      if (!alternates) ++faults;
    }
    if (hand.empty() && !(application.empty() && capture.idle())) ++faults;
  }
  CHECK(faults == 0);
  CHECK(outcomes.size() == 4);
}

TEST_CASE("button maps: X11 and uiohook disagree on 2 and 3") {
  CHECK(buttonFor(kX11Buttons, 3) == Button::Right);
  CHECK(buttonFor(kUiohookButtons, 3) == Button::Middle);
  CHECK(numberFor(kX11Buttons, Button::Back) == 8);
  CHECK(buttonFor(kX11Buttons, 0) == Button::Other);
  CHECK(buttonFor(kX11Buttons, 10) == Button::Other);
}

}  // namespace
}  // namespace flickmux
