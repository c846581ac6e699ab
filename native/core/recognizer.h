#pragma once

#include <cstddef>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "core/sampler.h"
#include "core/shape.h"
#include "core/stroke.h"

namespace flickmux {

struct RecognizerOptions {
  bool builtins = true;
  double strictness = 0.5;
  double toleranceDeg = 30;
  Sampling sampling;
  bool portable = false;
};

// Names point into the recognizer, and last until it changes.
struct Match {
  bool accepted = false;
  std::string_view nearest;
  double score = 0;
};

struct Candidate {
  std::string_view name;
  double score = 0;
};

// Calls that change it throw std::invalid_argument on bad input, and then change nothing.
class Recognizer {
 public:
  Recognizer() : Recognizer(RecognizerOptions{}) {}
  explicit Recognizer(const RecognizerOptions& options);

  void add(std::string_view name, std::span<const Stroke> samples);
  void addDirections(std::string_view name, std::string_view directions);
  bool remove(std::string_view name);

  // Never allocates or throws, and keeps no state between calls.
  Match recognize(Stroke stroke) const;
  // The best few, best first.
  std::vector<Candidate> candidates(Stroke stroke) const;

  double threshold() const { return 0.1 + 0.8 * options_.strictness; }
  Sampling sampling() const { return options_.sampling; }
  std::string_view simd() const { return "portable"; }

 private:
  struct Gesture {
    std::string name;
    std::vector<Shape> shapes;
  };
  void put(std::string_view name, std::vector<Shape> shapes);

  RecognizerOptions options_;
  std::vector<Gesture> gestures_;
};

}  // namespace flickmux
