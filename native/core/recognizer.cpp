#include "core/recognizer.h"

#include <algorithm>
#include <numbers>
#include <stdexcept>

#include "core/legs.h"
#include "core/validation.h"

namespace flickmux {
namespace {

Shape shapeOf(Stroke stroke, Sampling sampling) {
  checkStroke(stroke);
  Outline outline;
  if (!traceOutline(stroke, sampling, outline)) {
    throw std::invalid_argument("a sample does not move; draw at least two different points");
  }
  return describe(outline);
}

double scoreOf(const Shape& shape, const std::vector<Shape>& templates) {
  double best = 0;
  for (const Shape& other : templates) {
    double sum = 0;
    for (int i = 0; i < kShapeSize; ++i) {
      sum += (shape.values[i] - other.values[i]) * (shape.values[i] - other.values[i]);
    }
    best = std::max(best, 1 / (1 + sum / kSegments / 0.3));
  }
  return best;
}

}  // namespace

Recognizer::Recognizer(const RecognizerOptions& options) : options_(options) {
  checkRange("strictness", options.strictness, 0, 1);
  checkRange("toleranceDeg", options.toleranceDeg, 1, 45);
  checkRange("sampleIntervalMs", options.sampling.intervalMs, 0, 1000);
  checkRange("minStepPx", options.sampling.minStepPx, 0, 1000);
  if (!options.builtins) return;
  for (const std::string direction : {"right", "left", "up", "down"}) {
    addDirections("swipe-" + direction, direction);
  }
  addDirections("l-shape", "down-right");
  std::vector<Shape> circles;
  for (int start = 0; start < 32; ++start) {
    Outline outline;
    for (int i = 0; i <= kSegments; ++i) {
      const float angle = std::numbers::pi_v<float> * static_cast<float>(start + i) / 16;
      outline[i] = {std::cos(angle), start % 2 == 0 ? std::sin(angle) : -std::sin(angle)};
    }
    circles.push_back(describe(outline));
  }
  put("circle", circles);
}

void Recognizer::put(std::string_view name, std::vector<Shape> shapes) {
  checkName(name);
  remove(name);
  gestures_.push_back({std::string(name), std::move(shapes)});
}

void Recognizer::add(std::string_view name, std::span<const Stroke> samples) {
  checkRange("the number of samples", static_cast<double>(samples.size()), 1, kMaxSamples);
  std::vector<Shape> shapes;
  for (const Stroke sample : samples) {
    shapes.push_back(shapeOf(sample, options_.sampling));
  }
  put(name, shapes);
}

void Recognizer::addDirections(std::string_view name, std::string_view directions) {
  std::vector<Point> corners{{0, 0, 0}};
  for (const Vec leg : parseLegs(directions)) {
    corners.push_back({corners.back().x + 100 * leg.x, corners.back().y + 100 * leg.y, 0});
  }
  put(name, {shapeOf(corners, {})});
}

bool Recognizer::remove(std::string_view name) {
  return std::erase_if(gestures_, [name](const Gesture& g) { return g.name == name; }) > 0;
}

Match Recognizer::recognize(Stroke stroke) const {
  Match match;
  Outline outline;
  if (!traceOutline(stroke, options_.sampling, outline)) return match;
  const Shape shape = describe(outline);
  for (const Gesture& gesture : gestures_) {
    const double score = scoreOf(shape, gesture.shapes);
    if (score > match.score) match = {score >= threshold(), gesture.name, score};
  }
  return match;
}

std::vector<Candidate> Recognizer::candidates(Stroke stroke) const {
  std::vector<Candidate> ranked;
  Outline outline;
  if (!traceOutline(stroke, options_.sampling, outline)) return ranked;
  const Shape shape = describe(outline);
  for (const Gesture& gesture : gestures_) {
    ranked.push_back({gesture.name, scoreOf(shape, gesture.shapes)});
  }
  std::ranges::stable_sort(ranked, std::greater{}, &Candidate::score);
  ranked.resize(std::min<std::size_t>(ranked.size(), 5));
  return ranked;
}

}  // namespace flickmux
